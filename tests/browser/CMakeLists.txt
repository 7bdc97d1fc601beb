# The dashboard in headless Chromium and Firefox. tools/build --tests installs them, and playwright-core.
find_program(ESBUILD esbuild REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.ts)
add_custom_command(OUTPUT dashboard.js
  COMMAND ${ESBUILD} ${CMAKE_CURRENT_SOURCE_DIR}/dashboard.ts --bundle --platform=node --external:playwright-core
          --external:node:test --log-level=warning --outfile=dashboard.js
  DEPENDS ${sources})
add_custom_target(test_browser ALL DEPENDS dashboard.js termos)

foreach(browser Chromium Firefox)
  add_test(NAME "browser: the dashboard in ${browser}" COMMAND node dashboard.js ${browser})
  set_tests_properties("browser: the dashboard in ${browser}" PROPERTIES LABELS browser TIMEOUT 600 ENVIRONMENT
    "NODE_PATH=${PROJECT_SOURCE_DIR}/node_modules;TERMOS=$<TARGET_FILE:termos>;BROWSER_INPUTS=${CMAKE_CURRENT_SOURCE_DIR}/inputs")
endforeach()
