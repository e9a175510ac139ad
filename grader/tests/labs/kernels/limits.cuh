#define LOWEST 0.25f
#define HIGHEST 0.75f
