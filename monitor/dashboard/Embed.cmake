# Writes the page's three parts into assets.cpp, as the strings that page.h declares.
file(READ ${BODY} body)
file(READ bundle/main.js script)
file(READ bundle/style.css style)
file(WRITE assets.cpp "#include \"dashboard/page.h\"
const std::string_view termos::kPageBody = R\"page(${body})page\";
const std::string_view termos::kPageScript = R\"page(${script})page\";
const std::string_view termos::kPageStyle = R\"page(${style})page\";
")
