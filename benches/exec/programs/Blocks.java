/** A control law as a graph of blocks, which each tick walks from its output to its sensors. */
public final class Blocks {
    private static final int SENSORS = 8;
    private static final int DEPTH = 12;

    private interface Block {
        int output();
    }

    private static final class Sensor implements Block {
        int reading;

        @Override
        public int output() {
            return reading;
        }
    }

    private static final class Gain implements Block {
        private final Block input;
        /** In 256ths. */
        private final int factor;

        Gain(Block input, int factor) {
            this.input = input;
            this.factor = factor;
        }

        @Override
        public int output() {
            return input.output() * factor >> 8;
        }
    }

    private static final class Limit implements Block {
        private final Block input;
        private final int bound;

        Limit(Block input, int bound) {
            this.input = input;
            this.bound = bound;
        }

        @Override
        public int output() {
            return Math.max(-bound, Math.min(input.output(), bound));
        }
    }

    private static final class Lag implements Block {
        private final Block input;
        private int state;

        Lag(Block input) {
            this.input = input;
        }

        @Override
        public int output() {
            int target = input.output();
            state += target - state >> 2;
            return state;
        }
    }

    private static final class Sum implements Block {
        private final Block left, right;

        Sum(Block left, Block right) {
            this.left = left;
            this.right = right;
        }

        @Override
        public int output() {
            return left.output() + right.output();
        }
    }

    private final Sensor[] sensors = new Sensor[SENSORS];
    private int seed = 10;

    private int random() {
        seed = seed * 1664525 + 1013904223;
        return seed >>> 16;
    }

    private Block wire(int depth) {
        int choice = random();
        if (depth == 0) {
            return sensors[choice % SENSORS];
        }
        Block input = wire(depth - 1);
        switch (choice % 5) {
            case 0:
                return new Gain(input, choice >> 8);
            case 1:
                return new Limit(input, choice >> 3);
            case 2:
                return new Lag(input);
            default:
                return new Sum(input, wire(depth - 1));
        }
    }

    /** A hash of the law's output over so many ticks. */
    public static long run(int ticks) {
        Blocks plant = new Blocks();
        for (int i = 0; i < SENSORS; i++) {
            plant.sensors[i] = new Sensor();
        }
        Block law = plant.wire(DEPTH);
        int hash = 0;
        for (int tick = 0; tick < ticks; tick++) {
            for (Sensor sensor : plant.sensors) {
                sensor.reading = (plant.random() >> 4) - 2048;
            }
            hash = hash * 31 + law.output();
        }
        return hash;
    }
}
