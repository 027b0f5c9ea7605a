import java.util.Arrays;

/** A floor robot's route planner: a breadth-first search of a grid with obstacles. */
public final class Route {
    private static final int WIDTH = 40;
    private static final int HEIGHT = 30;
    private static final int CELLS = WIDTH * HEIGHT;
    private static final int[] MOVES = {1, WIDTH, -1, -WIDTH};
    private static final byte UNSEEN = -1;

    private final boolean[] blocked = new boolean[CELLS];
    private final byte[] arrivedBy = new byte[CELLS];
    private final short[] queue = new short[CELLS];

    /** Walks back from the goal. A step costs one, and a turn two more. */
    private int cost(int start, int goal) {
        int cost = 0, heading = arrivedBy[goal];
        for (int cell = goal; cell != start; cell -= MOVES[heading]) {
            cost += arrivedBy[cell] == heading ? 1 : 3;
            heading = arrivedBy[cell];
        }
        return cost;
    }

    /** The cost of a route with the fewest steps, or -1 if there is none. */
    private int plan(int start, int goal) {
        Arrays.fill(arrivedBy, UNSEEN);
        int head = 0, tail = 0;
        arrivedBy[start] = 0;
        queue[tail++] = (short) start;
        while (head < tail) {
            int cell = queue[head++];
            if (cell == goal) {
                return cost(start, goal);
            }
            for (int move = 0; move < MOVES.length; move++) {
                int next = cell + MOVES[move];
                if (!blocked[next] && arrivedBy[next] == UNSEEN) {
                    arrivedBy[next] = (byte) move;
                    queue[tail++] = (short) next;
                }
            }
        }
        return -1;
    }

    /** A hash of the costs of so many trips across a walled floor. */
    public static long run(int trips) {
        Route planner = new Route();
        int seed = 25, hash = 0, start = WIDTH + 1;
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                seed = seed * 1664525 + 1013904223;
                boolean isWall = x == 0 || x == WIDTH - 1 || y == 0 || y == HEIGHT - 1;
                planner.blocked[y * WIDTH + x] = isWall || seed >>> 24 < 56;
            }
        }
        for (int trip = 0; trip < trips; trip++) {
            int goal;
            do {
                seed = seed * 1664525 + 1013904223;
                goal = (seed >>> 16) % CELLS;
            } while (planner.blocked[goal]);
            hash = hash * 31 + planner.plan(start, goal);
            start = goal;
        }
        return hash;
    }
}
