// cutchoose circuit compile find.c --alice table --bob key -o find.mjs
#include <stdint.h>

// The place of Bob's key in Alice's table, or -1.
int32_t find(const uint16_t table[8], uint16_t key) {
  for (int place = 0; place < 8; place++) {
    if (table[place] == key) return place;
  }
  return -1;
}
