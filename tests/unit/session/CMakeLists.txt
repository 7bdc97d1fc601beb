termos_test(session termos_session)
