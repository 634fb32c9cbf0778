/* subtract_square STONES: strong solve, one plain loop over the heaps and one over the squares. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BIG = 32767 };
/* A value is BIG-p for a win in p plies, p-BIG for a loss; m is the least value among the children. */
static inline int up(int m) { return m < 0 ? -m - 1 : -m + 1; }

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  long n = atol(argv[1]);
  int16_t *val = malloc(2 * (n + 1));
  val[0] = -BIG;
  for (long i = 1; i <= n; i++) {
    int m = BIG;
    for (long k = 1; k * k <= i; k++)
      if (val[i - k * k] < m) m = val[i - k * k];
    val[i] = up(m);
  }
  printf("%s %d %ld\n", val[n] > 0 ? "win" : "loss", BIG - abs(val[n]), n + 1);
}
