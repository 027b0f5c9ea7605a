/* The native method of Restless.java. */

void Java_Restless_crash(void);

void Java_Restless_crash(void) {
    int *volatile nowhere = (int *)0x10;
    *nowhere = 1;
}
