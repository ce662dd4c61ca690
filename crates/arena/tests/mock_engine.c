/* A deterministic UCI engine for tests, with faults to switch on. Build it with `cc`.
 *
 * It plays a legal move that depends on the position and on its options: `Greed` is how many times
 * in a hundred it takes the largest piece that it can. It never castles. Its arguments:
 *
 *   fault=exit      write to stderr, and exit with status 3
 *   fault=hang      say nothing more, and ignore the end of its input
 *   fault=flood     write one endless line
 *   fault=endless   search on past any limit, reporting more nodes and depth
 *   fault=shallow   report 20 nodes, whatever the limit
 *   fault=illegal   play `move=TEXT`, or else a1a1
 *   fault=late      answer after `delay=MS`
 *   fault=noisy     write odd lines, and a megabyte and a bestmove to stderr
 *   fault=twice     say bestmove twice
 *   fault=echo      say bestmove once more when the next search begins
 *   fault=quit      exit after its move
 *   at=N            have the fault from the Nth search of the process, not the first
 *   seed=N, greed=N have the fault only while `Random Seed`, or `Greed`, is N
 *   dies=N          exit when `Random Seed` is set to N
 *   info=TEXT       say only TEXT before each move, and so no nodes
 *   newgame=MS      take this long over ucinewgame
 *   ballast=MB      fill this much memory at the start
 *   options=none    advertise no options
 *   log=FILE        append "started PID" and then all input to FILE
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define START "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -"

/* Squares count from a1; an empty one is 0. */
typedef struct { char at[64]; int white, passant; } Board;

static char **arguments;
static char *ballast;
static long greed = 50, seed;

static const char *argument(const char *name, const char *absent) {
    size_t length = strlen(name);
    for (char **each = arguments; *each; each++)
        if (!strncmp(*each, name, length) && (*each)[length] == '=') return *each + length + 1;
    return absent;
}

/* Whether an argument is absent, or has this value. */
static int has(const char *name, long value) { return !argument(name, 0) || atol(argument(name, 0)) == value; }
static int starts(const char *line, const char *prefix) { return !strncmp(line, prefix, strlen(prefix)); }
static int square(const char *name) { return name[0] - 'a' + 8 * (name[1] - '1'); }
static int owns(int white, char piece) { return piece && !isupper(piece) == !white; }
static int sign(int number) { return (number > 0) - (number < 0); }

static void nap(const char *name) {
    int millis = atoi(argument(name, "0"));
    if (millis) sleep(millis / 1000), usleep(millis % 1000 * 1000);
}

static int attacks(const Board *board, int from, int to) {
    int files = to % 8 - from % 8, ranks = to / 8 - from / 8;
    int straight = !files != !ranks, diagonal = files && abs(files) == abs(ranks);
    switch (tolower(board->at[from])) {
    case 'p': return abs(files) == 1 && ranks == (isupper(board->at[from]) ? 1 : -1);
    case 'n': return abs(files * ranks) == 2;
    case 'k': return from != to && abs(files) <= 1 && abs(ranks) <= 1;
    case 'b': straight = 0; break;
    case 'r': diagonal = 0; break;
    }
    if (!straight && !diagonal) return 0;
    for (int step = sign(files) + 8 * sign(ranks), via = from + step; via != to; via += step)
        if (board->at[via]) return 0;
    return 1;
}

static void play(Board *board, int from, int to, char promotion) {
    char piece = board->at[from], kind = tolower(piece);
    int home = from / 8 * 8, takes_own = owns(board->white, board->at[to]);
    board->at[from] = 0;
    if (kind == 'k' && (takes_own || abs(to - from) == 2)) {
        board->at[takes_own ? to : home + (to > from ? 7 : 0)] = 0;
        board->at[home + (to > from ? 5 : 3)] = board->white ? 'R' : 'r';
        to = home + (to > from ? 6 : 2);
    }
    if (kind == 'p' && to == board->passant) board->at[home + to % 8] = 0;
    board->at[to] = !promotion ? piece : board->white ? toupper(promotion) : promotion;
    board->passant = kind == 'p' && abs(to - from) == 16 ? (from + to) / 2 : -1;
    board->white = !board->white;
}

static int is_legal(const Board *board, int from, int to) {
    if (!owns(board->white, board->at[from]) || owns(board->white, board->at[to])) return 0;
    int up = board->white ? 8 : -8, unmoved = from / 8 == (board->white ? 1 : 6);
    if (tolower(board->at[from]) == 'p' && !board->at[to] && to != board->passant) {
        if (to != from + up && !(unmoved && to == from + 2 * up && !board->at[from + up])) return 0;
    } else if (!attacks(board, from, to)) {
        return 0;
    }
    Board next = *board;
    play(&next, from, to, 0);
    int king = (char *)memchr(next.at, board->white ? 'K' : 'k', 64) - next.at;
    for (int enemy = 0; enemy < 64; enemy++)
        if (owns(next.white, next.at[enemy]) && attacks(&next, enemy, king)) return 0;
    return 1;
}

static void set_position(Board *board, char *line) {
    const char *fen = starts(line, "position fen ") ? line + 13 : START;
    memset(board, 0, sizeof *board);
    for (int at = 56; *fen != ' '; fen++) {
        if (*fen == '/') at -= 16;
        else if (isdigit(*fen)) at += *fen - '0';
        else board->at[at++] = *fen;
    }
    board->white = fen[1] == 'w';
    fen = strchr(fen + 3, ' ') + 1;
    board->passant = *fen == '-' ? -1 : square(fen);
    char *moves = strstr(line, " moves ");
    for (char *move = moves ? strtok(moves + 7, " \n") : 0; move; move = strtok(0, " \n"))
        play(board, square(move), square(move + 2), move[4]);
}

static int value(char piece) {
    static const char kinds[] = "pnbrqk";
    static const int values[] = {100, 300, 300, 500, 900, 0, 0};
    return values[strchr(kinds, tolower(piece)) - kinds];
}

static unsigned mix(unsigned hash, unsigned more) {
    hash = (hash ^ more) * 2654435761u;
    return hash ^ hash >> 15;
}

/* Writes its move to `move`, and returns the material balance. */
static int choose(const Board *board, char *move) {
    unsigned hash = mix(1, seed);
    int balance = 0, best = -1;
    for (int at = 0; at < 64; at++) {
        hash = mix(hash, board->at[at]);
        balance += value(board->at[at]) * (owns(board->white, board->at[at]) ? 1 : -1);
    }
    for (int from = 0; from < 64; from++)
        for (int to = 0; to < 64; to++) {
            if (!is_legal(board, from, to)) continue;
            int merit = mix(hash, 64 * from + to) % 100 + (hash % 100 < greed) * value(board->at[to]);
            if (merit <= best) continue;
            best = merit;
            int promotes = tolower(board->at[from]) == 'p' && to / 8 % 7 == 0;
            sprintf(move, "%c%c%c%c%s", 'a' + from % 8, '1' + from / 8, 'a' + to % 8, '1' + to / 8,
                    promotes ? "q" : "");
        }
    return balance;
}

static void search(const Board *board, const char *go, const char *fault) {
    static char chosen[16];
    if (!strcmp(fault, "echo") && *chosen) printf("info score cp 9999\nbestmove %s\n", chosen);
    strcpy(chosen, "0000");
    int score = choose(board, chosen);
    const char *move = !strcmp(fault, "illegal") ? argument("move", "a1a1") : chosen;
    long nodes = starts(go, "go nodes ") && strcmp(fault, "shallow") ? atol(go + 9) : 20;
    if (!strcmp(fault, "exit")) fputs("mock: \033[31mout of luck\n", stderr), exit(3);
    while (!strcmp(fault, "hang")) sleep(1000);
    while (!strcmp(fault, "flood")) printf("%4096s", "info"), fflush(stdout), usleep(1000);
    for (long depth = 1; !strcmp(fault, "endless"); depth++)
        printf("info depth %ld nodes %ld\n", depth, depth * 100000), fflush(stdout), usleep(10000);
    if (!strcmp(fault, "late")) nap("delay");
    if (!strcmp(fault, "noisy")) {
        printf("info string time left: 1.5\r\ninfo nps 5000000000\n\xff\xfe\n\ninfo string bestmove a1a1\n");
        fprintf(stderr, "%1000000s\nbestmove a1a1\n", "noise");
    }
    if (argument("info", 0)) printf("%s\n", argument("info", 0));
    else printf("info depth 1 score cp %d nodes %ld pv %s\n", score, nodes, move);
    printf("bestmove %s\n", move);
    if (!strcmp(fault, "twice")) printf("bestmove %s\n", move);
    if (!strcmp(fault, "quit")) exit(0);
}

static void introduce(void) {
    puts("id name Mock");
    if (!argument("options", 0))
        puts("option name Hash type spin default 16 min 1 max 1024\n"
             "option name Threads type spin default 1 min 1 max 4\n"
             "option name Greed type spin default 50 min 0 max 100\n"
             "option name Random Seed type spin default 0 min 0 max 1000000\n"
             "option name Style type combo default Solid var Solid var Very Wild\n"
             "option name Clear Hash type button\n"
             "option name EvalFile type string default <empty>\n"
             "option name Ponder type check default false\n"
             "option name UCI_Chess960 type check default false");
    puts("uciok");
}

int main(int count, char **given) {
    static char line[1 << 17];
    Board board;
    int searches = 0;
    arguments = given + (count > 0);
    FILE *log = argument("log", 0) ? fopen(argument("log", 0), "a") : 0;
    if (log) fprintf(log, "started %d\n", (int)getpid()), fflush(log);
    size_t bytes = (size_t)atoi(argument("ballast", "0")) << 20;
    if (bytes && (ballast = malloc(bytes))) memset(ballast, 1, bytes);
    set_position(&board, line);
    while (fgets(line, sizeof line, stdin) && !starts(line, "quit")) {
        if (log) fputs(line, log), fflush(log);
        sscanf(line, "setoption name Greed value %ld", &greed);
        sscanf(line, "setoption name Random Seed value %ld", &seed);
        if (argument("dies", 0) && has("dies", seed)) exit(3);
        int is_armed = has("seed", seed) && has("greed", greed);
        if (starts(line, "ucinewgame")) nap("newgame");
        else if (starts(line, "uci")) introduce();
        else if (starts(line, "isready")) puts("readyok");
        else if (starts(line, "position")) set_position(&board, line);
        else if (starts(line, "go"))
            search(&board, line,
                   ++searches >= atoi(argument("at", "1")) && is_armed ? argument("fault", "") : "");
        fflush(stdout);
    }
    return 0;
}
