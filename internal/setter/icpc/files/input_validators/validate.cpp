// Holds stdin to the statement's exact layout and bounds. It exits with 42 if the
// input is valid, and with 43 if not.
#include <cstdio>
#include <cstdlib>

const int MIN_SIDE = 2;
const int MAX_SIDE = @MAX_SIDE@;
const int MAX_T = @MAX_T@;
const int MAX_CASES = @MAX_CASES@;  // 0 for no limit

int line = 1;

void require(bool holds, const char *problem) {
    if (!holds) {
        std::fprintf(stderr, "line %d: %s\n", line, problem);
        std::exit(43);
    }
}

// Reads a number without a sign or a leading zero, and the character that must follow it.
int readNumber(char end) {
    int c = std::getchar();
    require(c >= '0' && c <= '9', "a number is expected");
    int value = c - '0';
    for (c = std::getchar(); c != end; c = std::getchar()) {
        require(c >= '0' && c <= '9', "a header is \"N M T\", parted by single spaces");
        require(value != 0, "a number has a leading zero");
        require(value < 100000000, "a number is too large");
        value = 10 * value + (c - '0');
    }
    return value;
}

void readMaze(int rows, int cols) {
    int starts = 0;
    int doors = 0;
    for (int row = 0; row < rows; row++) {
        line++;
        for (int col = 0; col < cols; col++) {
            int cell = std::getchar();
            require(cell == '.' || cell == 'X' || cell == 'S' || cell == 'D', "a cell is none of S, D, X and the dot");
            starts += cell == 'S';
            doors += cell == 'D';
        }
        require(std::getchar() == '\n', "the row does not end after M cells");
    }
    require(starts == 1, "the maze needs exactly one S");
    require(doors == 1, "the maze needs exactly one D");
}

int main() {
    for (int cases = 1;; cases++) {
        int rows = readNumber(' ');
        int cols = readNumber(' ');
        int t = readNumber('\n');
        if (rows == 0 && cols == 0 && t == 0) {
            break;
        }
        require(MAX_CASES == 0 || cases <= MAX_CASES, "there are too many cases");
        require(rows >= MIN_SIDE && rows <= MAX_SIDE, "N is out of bounds");
        require(cols >= MIN_SIDE && cols <= MAX_SIDE, "M is out of bounds");
        require(t >= 1 && t <= MAX_T, "T is out of bounds");
        readMaze(rows, cols);
        line++;
    }
    require(std::getchar() == EOF, "something follows \"0 0 0\"");
    return 42;
}
