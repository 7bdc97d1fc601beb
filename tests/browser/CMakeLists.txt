# The dashboard in headless Chromium. tools/build --tests installs it, and playwright-core.
find_program(ESBUILD esbuild REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.ts)
add_custom_command(OUTPUT dashboard.js
  COMMAND ${ESBUILD} ${CMAKE_CURRENT_SOURCE_DIR}/dashboard.ts --bundle --platform=node --external:playwright-core
          --external:node:test --log-level=warning --outfile=dashboard.js
  DEPENDS ${sources})
add_custom_target(test_browser ALL DEPENDS dashboard.js termos)

add_test(NAME "browser: the dashboard" COMMAND node dashboard.js)
set_tests_properties("browser: the dashboard" PROPERTIES LABELS browser TIMEOUT 600
  ENVIRONMENT "NODE_PATH=${PROJECT_SOURCE_DIR}/node_modules;TERMOS=$<TARGET_FILE:termos>")
