gnaw_add_user_tests()
