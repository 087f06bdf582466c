// @ABOUT@
#include <cstdio>
#include <cstdlib>
#include <cstring>

char maze[@MAX_SIDE@ + 2][@MAX_SIDE@ + 3];  // within a border of walls
int doorRow, doorCol;
bool escaped;

int distanceToDoor(int row, int col) {
    return std::abs(row - doorRow) + std::abs(col - doorCol);
}

void walk(int row, int col, int left) {
    if (escaped) return;
    if (maze[row][col] == 'X' || distanceToDoor(row, col) > left) return;
    if (maze[row][col] == 'D') {
        if (left == 0) escaped = true;
        return;
    }
    maze[row][col] = 'X';
    walk(row - 1, col, left - 1);
    walk(row + 1, col, left - 1);
    walk(row, col - 1, left - 1);
    walk(row, col + 1, left - 1);
    maze[row][col] = '.';
}

int main() {
    int rows, cols, t;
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
        // Each move changes the colour of the dog's cell, as on a chessboard.
        bool parityFits = (t - distanceToDoor(startRow, startCol)) % 2 == 0;
        escaped = false;
        if (parityFits && t < open) walk(startRow, startCol, t);
        std::puts(escaped ? "YES" : "NO");
    }
}
