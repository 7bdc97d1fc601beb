termos_test(language termos_language)
