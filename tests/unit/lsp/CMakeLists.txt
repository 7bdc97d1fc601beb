find_package(nlohmann_json REQUIRED)

termos_test(lsp termos_lsp nlohmann_json::nlohmann_json)
