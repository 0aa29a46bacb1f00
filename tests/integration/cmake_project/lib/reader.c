#ifdef NAME
int NAME(const int *numbers) { return numbers[FIRST + SECOND + THIRD + FOURTH + FIFTH]; }
#endif
