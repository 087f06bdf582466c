// A short search, and if that settles nothing, dynamic programming over a frontier.
//
// The cells are taken row by row. A state says how the pieces of path laid so far
// cross the frontier between the cells done and the rest, and its value is the set
// of the numbers of cells that those pieces may cover.
#include <algorithm>
#include <bitset>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unordered_map>

const int MAX_SIDE = @MAX_SIDE@;

char maze[MAX_SIDE + 2][MAX_SIDE + 2];  // within a border of walls
int rows, cols, t, doorRow, doorCol;
int stepsToGo;

int distanceToDoor(int row, int col) {
    return std::abs(row - doorRow) + std::abs(col - doorCol);
}

bool walk(int row, int col, int left) {
    char cell = maze[row][col];
    if (cell == 'X' || distanceToDoor(row, col) > left) return false;
    if (cell == 'D') return left == 0;
    if (stepsToGo == 0) return false;
    stepsToGo--;
    maze[row][col] = 'X';
    bool escaped = walk(row - 1, col, left - 1) || walk(row + 1, col, left - 1) ||
                   walk(row, col - 1, left - 1) || walk(row, col + 1, left - 1);
    maze[row][col] = cell;
    return escaped;
}

// What crosses the frontier at one place. The two ends of a piece pair up like
// brackets, and a piece that leads to S or D has only one end, a tail.
enum Plug { NONE, OPENS, CLOSES, TAIL };

typedef unsigned long long State;  // two bits for each of cols + 1 places
typedef std::bitset<MAX_SIDE * MAX_SIDE + 1> Counts;
typedef std::unordered_map<State, Counts> Layer;

Plug plugAt(State state, int place) { return Plug(state >> 2 * place & 3); }

State with(State state, int place, Plug plug) {
    return (state & ~(State(3) << 2 * place)) | State(plug) << 2 * place;
}

// Returns the place of the other end of a piece.
int partner(State state, int place) {
    int step = plugAt(state, place) == OPENS ? 1 : -1;
    for (int depth = 0;; place += step) {
        depth += (plugAt(state, place) == OPENS) - (plugAt(state, place) == CLOSES);
        if (depth == 0) return place;
    }
}

// Lays the path through a cell in each way that fits a state, and returns whether
// one of them completes a walk of t moves. The cell's left plug is at col - 1 and
// its upper one at col; those places then hold its lower and its right one.
bool extend(State state, const Counts &counts, int row, int col, Layer &next) {
    Plug left = plugAt(state, col - 1);
    Plug up = plugAt(state, col);
    State rest = with(with(state, col - 1, NONE), col, NONE);
    Counts longer = counts << 1;
    auto leave = [&](Plug down, Plug right) {
        if (down != NONE && maze[row + 1][col] == 'X') return;
        if (right != NONE && maze[row][col + 1] == 'X') return;
        next[with(with(rest, col - 1, down), col, right)] |= longer;
    };
    if (maze[row][col] == 'S' || maze[row][col] == 'D') {
        // It is as if a tail came in from a free side.
        if (left != NONE && up != NONE) return false;
        (left == NONE ? left : up) = TAIL;
    }
    if (left == NONE && up == NONE) {
        next[state] |= counts;
        if (maze[row][col] != 'X') leave(OPENS, CLOSES);
    } else if (left == NONE || up == NONE) {
        leave(Plug(left | up), NONE);
        leave(NONE, Plug(left | up));
    } else if (left == TAIL && up == TAIL) {
        return rest == 0 && longer[t + 1];
    } else if (left == TAIL || up == TAIL) {
        next[with(rest, partner(state, left == TAIL ? col : col - 1), TAIL)] |= longer;
    } else if (left == CLOSES || up == OPENS) {  // anything else would close a ring
        int one = partner(state, col - 1);
        int other = partner(state, col);
        next[with(with(rest, std::min(one, other), OPENS), std::max(one, other), CLOSES)] |= longer;
    }
    return false;
}

bool sweep() {
    Layer layer = {{0, Counts(1)}};
    for (int row = 1; row <= rows; row++) {
        for (int col = 1; col <= cols; col++) {
            Layer next(2 * layer.size());
            for (const auto &entry : layer) {
                // A new row has no plug at its left, and the last had none at its right.
                State state = col == 1 ? entry.first << 2 : entry.first;
                if (extend(state, entry.second, row, col, next)) return true;
            }
            layer.swap(next);
        }
    }
    return false;
}

int main() {
    while (std::scanf("%d %d %d", &rows, &cols, &t) == 3 && rows != 0) {
        std::memset(maze, 'X', sizeof maze);
        int startRow = 0, startCol = 0, open = 0;
        for (int row = 1; row <= rows; row++) {
            for (int col = 1; col <= cols; col++) {
                if (std::scanf(" %c", &maze[row][col]) != 1) return 1;
                if (maze[row][col] != 'X') open++;
                if (maze[row][col] == 'S') startRow = row, startCol = col;
                if (maze[row][col] == 'D') doorRow = row, doorCol = col;
            }
        }
        bool isPossible = (t - distanceToDoor(startRow, startCol)) % 2 == 0 && t < open;
        stepsToGo = 20000;
        bool escaped = isPossible && (walk(startRow, startCol, t) || (stepsToGo == 0 && sweep()));
        std::puts(escaped ? "YES" : "NO");
    }
}
