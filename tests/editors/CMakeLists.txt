# `termos lsp` in Neovim and on its wire, and the VS Code extension. tools/build --tests installs what they need.
add_test(NAME "editors: Neovim"
  COMMAND nvim --headless --clean -n -u ${PROJECT_SOURCE_DIR}/tools/editors/termos.lua
          -c "luafile ${CMAKE_CURRENT_SOURCE_DIR}/neovim.lua" -c cquit)
set(tests "editors: Neovim")

find_program(ESBUILD esbuild REQUIRED)
foreach(name protocol vscode)
  add_custom_command(OUTPUT ${name}.js
    COMMAND ${ESBUILD} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.ts --bundle --platform=node --external:vscode-*
            --external:node:test --log-level=warning --outfile=${name}.js
    DEPENDS ${name}.ts VERBATIM)
  add_test(NAME "editors: ${name}" COMMAND node ${name}.js)
  list(APPEND tests "editors: ${name}")
endforeach()
add_custom_target(test_editors ALL DEPENDS protocol.js vscode.js termos)

set(environment NODE_PATH=${PROJECT_SOURCE_DIR}/node_modules TERMOS=$<TARGET_FILE:termos> SOURCE=${PROJECT_SOURCE_DIR}
                XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(${tests} PROPERTIES LABELS editors TIMEOUT 600 ENVIRONMENT "${environment}")
