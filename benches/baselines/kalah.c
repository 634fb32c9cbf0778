/* kalah PITS SEEDS LOG2_SLOTS: strong solve, the stores left out of the position, prefetched linear probing.
   Prints the score and the number of positions. As in kalah.game, who is to move is part of a position. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
typedef uint64_t u64;

enum { MOST_PITS = 6 };
typedef struct { uint8_t pit[2][8]; int mover; } Position;

static int P, pit_bits, bits;
static u64 *table, positions; /* slot = key << 8 | score + 128 */

static inline u64 pack(const Position *p) {
  u64 key = p->mover;
  for (int i = 0; i < P; i++) key = (key << pit_bits | p->pit[0][i]) << pit_bits | p->pit[1][i];
  return key;
}
static inline u64 home(u64 key) { return key * 0x9E3779B97F4A7C15 >> (64 - bits); }
static inline int seeds_of(const Position *p, int side) {
  u64 row;
  memcpy(&row, p->pit[side], 8);
  return row * 0x0101010101010101 >> 56;
}

/* Makes the move, and returns the seeds that it banks. */
static inline int sow(Position *p, int i) {
  int me = p->mover, side = me, hand = p->pit[me][i], gain = 0;
  p->pit[me][i] = 0;
  while (hand) {
    if (++i < P) { p->pit[side][i]++, hand--; continue; }
    if (side == me) gain++, hand--;
    if (!hand) return gain;
    side ^= 1, i = -1;
  }
  uint8_t *facing = &p->pit[!me][P - 1 - i];
  if (side == me && p->pit[me][i] == 1 && *facing) gain += 1 + *facing, p->pit[me][i] = *facing = 0;
  p->mover = !me;
  return gain;
}

static int solve(const Position *p) {
  int mine = seeds_of(p, p->mover), theirs = seeds_of(p, !p->mover), gain[MOST_PITS], n = 0, best = -128;
  if (!mine || !theirs) return mine - theirs;
  Position child[MOST_PITS];
  u64 key[MOST_PITS], mask = (1ull << bits) - 1;
  for (int i = 0; i < P; i++) {
    if (!p->pit[p->mover][i]) continue;
    child[n] = *p, gain[n] = sow(child + n, i), key[n] = pack(child + n);
    __builtin_prefetch(table + home(key[n++]));
  }
  for (int i = 0; i < n; i++) {
    u64 h = home(key[i]);
    while (table[h] && table[h] >> 8 != key[i]) h = (h + 1) & mask;
    if (!table[h]) {
      if (++positions > mask - mask / 16) puts("table full"), exit(1);
      table[h] = key[i] << 8 | 128;
      table[h] = key[i] << 8 | (solve(child + i) + 128);
    }
    int score = (int)(table[h] & 255) - 128;
    score = gain[i] + (child[i].mover == p->mover ? score : -score);
    if (score > best) best = score;
  }
  return best;
}

int main(int argc, char **argv) {
  if (argc != 4) return 2;
  int seeds = atoi(argv[2]);
  P = atoi(argv[1]), bits = atoi(argv[3]);
  while (2 * P * seeds >> pit_bits) pit_bits++;
  if (P > MOST_PITS || pit_bits > 7 || 2 * P * pit_bits > 55) return 2;
  table = mmap(0, 8ull << bits, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (table == MAP_FAILED) perror("mmap"), exit(1);
  madvise(table, 8ull << bits, MADV_HUGEPAGE);
  Position start = {0};
  memset(start.pit[0], seeds, P), memset(start.pit[1], seeds, P);
  int score = solve(&start);
  printf("%d %lu\n", score, positions + 1);
}
