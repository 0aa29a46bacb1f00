#include "tool/c_model/analysis/libc_functions.h"

#include "tool/support/words.h"

/* The letters for parameters, of which the last also stands for any further ones:
 *
 *   r  read                  s  a string                 n  the size of the buffers
 *   w  written               b  a bounded string         c  the capacity of the first buffer
 *   x  read and written      z  a string is written      m  a size to allocate
 *   o  one object written    a  a string is appended     M  receives an allocation
 *   O  like o, or a string   f  freed                    P  a path to read
 *   -  other
 *
 * The first row that matches a name applies. */
static const struct libc_function functions[] = {
    {"memcpy memmove mempcpy", "wrn", 0},
    {"memset", "w-n", 0},
    {"bzero explicit_bzero", "wn", 0},
    {"memcmp bcmp", "rrn", 0},
    {"memchr memrchr", "r-n", 0},
    {"memmem", "rnrn", 0},
    {"strcpy stpcpy", "zs", 0},
    {"strncpy stpncpy", "wbn", 0},
    {"strlcpy", "zsc", 0},
    {"strcat", "as", 0},
    {"strncat strlcat", "abn", 0},
    {"strncmp strncasecmp", "bbn", 0},
    {"strnlen", "bn", 0},
    {"strndup", "bn", EFFECT_ALLOCATES},
    {"strdup", "s", EFFECT_ALLOCATES},
    {"strtok", "as", EFFECT_STATIC_STATE},
    {"strtok_r strsep", "as-", 0},
    {"strtod strtof strtold atof", "so", EFFECT_LOCALE},
    {"strto* atoi atol atoll", "so-", 0},
    {"strftime", "zcsr", EFFECT_TIME_ZONE},
    {"strptime", "sso", EFFECT_TIME_ZONE},
    {"strcoll strxfrm", "s", EFFECT_COLLATES},
    {"localeconv nl_langinfo strfmon", "-", EFFECT_LOCALE},
    {"strlen strcmp strcasecmp strchr* strrchr strstr strcasestr strspn strcspn strpbrk", "s", 0},
    {"vsnprintf", "zcs", EFFECT_LOCALE | EFFECT_FORWARDS_FORMAT},
    {"vsprintf", "zs", EFFECT_LOCALE | EFFECT_FORWARDS_FORMAT},
    {"vasprintf", "Ms", EFFECT_LOCALE | EFFECT_ALLOCATES | EFFECT_FORWARDS_FORMAT},
    {"vprintf vfprintf", "s", EFFECT_FORWARDS_FORMAT},
    {"snprintf", "zcs", EFFECT_LOCALE},
    {"sprintf gcvt", "zs", EFFECT_LOCALE},
    {"asprintf", "Ms", EFFECT_LOCALE | EFFECT_ALLOCATES},
    {"sscanf vsscanf __isoc99_sscanf", "ssO", EFFECT_LOCALE},
    {"printf puts fprintf fputs perror", "s", 0},
    {"fwrite", "rnn-", 0},
    {"fread", "wnn-", EFFECT_READS_STREAM},
    {"fgets", "zc-", EFFECT_READS_STREAM},
    {"fscanf __isoc99_fscanf", "-sO", EFFECT_READS_STREAM | EFFECT_LOCALE},
    {"getline getdelim", "Mo-", EFFECT_READS_STREAM | EFFECT_ALLOCATES},
    {"fgetc getc getc_unlocked ungetc", "-", EFFECT_READS_STREAM},
    {"feof ferror clearerr fseek fseeko ftell ftello rewind", "-", 0},
    {"fclose", "f", 0},
    {"qsort", "xn-", 0},
    {"bsearch", "rrn-", 0},
    {"malloc calloc aligned_alloc", "m", EFFECT_ALLOCATES},
    {"alloca", "m", 0},
    {"realloc reallocarray", "fm", EFFECT_ALLOCATES},
    {"free", "f", 0},
    {"nan nanf nanl", "-", EFFECT_CREATES_NAN},
    {"localtime localtime_r ctime ctime_r mktime timelocal tzset", "ro", EFFECT_TIME_ZONE},
    {"gmtime gmtime_r timegm asctime asctime_r", "ro", 0},
    {"time clock clock_gettime gettimeofday timespec_get times getrusage __rdtsc", "o",
     EFFECT_CLOCK},
    {"rand rand_r random srand srandom *rand48 arc4random* getrandom getentropy getpid", "wn",
     EFFECT_RANDOM},
    {"fopen* freopen fdopen open open64 openat* creat* opendir remove rename* unlink* rmdir mkdir* "
     "mkstemp* mkdtemp mkfifo mknod tmpfile* tmpnam truncate* ftruncate* chmod fchmod* chown "
     "fchown* chdir chroot link symlink* readlink* realpath stat stat64 lstat* fstat* access glob "
     "nftw ftw "
     "scandir utime* read write pread* pwrite* readv writev close dup dup2 pipe fcntl ioctl lseek* "
     "system popen fork vfork clone execl* execv* posix_spawn* wait waitpid kill killpg daemon "
     "signal sigaction alarm sleep usleep nanosleep pause dlopen syscall syslog mount umount* "
     "reboot setuid setgid shm_open shm_unlink sem_open shmget socket* connect bind listen accept* "
     "send sendto sendmsg recv recvfrom recvmsg getaddrinfo getnameinfo gethostby* select poll "
     "epoll_* raise setrlimit prctl ptrace forkpty openpty wordexp fexecve mq_* getchar gets scanf "
     "stdin tcsetattr",
     "s", EFFECT_IO},
    {"__assert* __errno_location __ctype_* abort exit _exit abs labs llabs div ldiv lldiv is* "
     "tolower toupper tow* hton* ntoh* __bswap* __uint* va_* expect unreachable clz* ctz* ffs* "
     "popcount* bswap* *_overflow huge_val* inf inff signbit* fpclassify constant_p sqrt* cbrt* "
     "pow powf powl exp expf exp2* expm1* log logf logl log2* log10* log1p* sin sinf sinh* cos "
     "cosf cosh* tan tanf tanh* asin* acos* atan* hypot* floor* ceil* round* lround* llround* "
     "trunc "
     "truncf rint* lrint* llrint* nearbyint* fabs* fmod* fmin* fmax* fma remainder* copysign* "
     "ldexp* scalbn* nextafter* difftime strerror putchar fputc putc fflush pthread_mutex_*",
     "-", 0},
    {"modf* frexp*", "-o", 0},
};

const struct libc_function *find_called_libc_function(const struct c_node *call, const char *name) {
  static const struct libc_function reading_fopen = {"fopen", "Ps",
                                                     EFFECT_READS_FILE | EFFECT_READS_STREAM};
  const struct c_node *mode = get_child(call, 2);
  return call->kind == NODE_CALL && g_str_equal(name, "fopen") && mode->kind == NODE_STRING &&
                 matches_any(mode->text, "r rb rt")
             ? &reading_fopen
             : find_libc_function(name);
}

const struct libc_function *find_libc_function(const char *name) {
  if (g_str_has_prefix(name, "__builtin_")) name += strlen("__builtin_");
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(functions); i++)
    if (matches_any(name, functions[i].names)) return &functions[i];
  return nullptr;
}

unsigned get_libc_usage(const struct libc_function *function, size_t index) {
  const unsigned read = USAGE_READ | USAGE_READ_FIRST | USAGE_INDEXED,
                 written = USAGE_WRITTEN | USAGE_INDEXED;
  switch (function->parameters[GNAW_MIN(index, strlen(function->parameters) - 1)]) {
  case 'r': return read;
  case 'w': return written;
  case 'x': return read | written;
  case 's': return read | USAGE_AS_STRING;
  case 'b': return read | USAGE_ZERO_TESTED;
  case 'z': return written | USAGE_TERMINATED;
  case 'a': return read | written | USAGE_AS_STRING | USAGE_TERMINATED | USAGE_APPENDED;
  case 'n': return USAGE_ELEMENT_COUNT;
  case 'c': return USAGE_ELEMENT_COUNT | USAGE_AS_CAPACITY;
  case 'm': return USAGE_ALLOCATES;
  case 'M': return USAGE_WRITTEN | USAGE_RECEIVES_ALLOCATION;
  case 'P': return read | USAGE_AS_STRING | USAGE_OPENED;
  case 'f': return USAGE_FREED;
  case 'o': return USAGE_WRITTEN;
  case 'O': return USAGE_WRITTEN | USAGE_COPIED;
  default: return 0;
  }
}

bool suggests_io(const char *name) {
  return contains_word(name, "file* *file *path fd dir directory cmd command exec* spawn shell "
                             "socket sock connect host hostname url unlink kill mount device dev "
                             "download upload mkdir rmdir pid *open fork curl http*");
}
