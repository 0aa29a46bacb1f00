gnaw_add_user_tests(ONCE manual_test)
