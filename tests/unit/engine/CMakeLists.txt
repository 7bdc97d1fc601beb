termos_test(engine termos_engine)
