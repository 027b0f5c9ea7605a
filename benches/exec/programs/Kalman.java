/** A Kalman filter that tracks height, speed and acceleration from two noisy sensors. */
public final class Kalman {
    private static final int STATES = 3;
    private static final double STEP = 0.02;
    private static final double[][] MOTION = {{1, STEP, STEP * STEP / 2}, {0, 1, STEP}, {0, 0, 1}};
    private static final double[] DRIFT = {0.001, 0.002, 0.05};

    private final double[] state = new double[STATES];
    private final double[][] covariance = {{10, 0, 0}, {0, 10, 0}, {0, 0, 10}};
    private final double[] vector = new double[STATES];
    private final double[][] matrix = new double[STATES][STATES];

    private static double dot(double[] left, double[] right) {
        double sum = 0;
        for (int i = 0; i < STATES; i++) {
            sum += left[i] * right[i];
        }
        return sum;
    }

    /** Multiplies left by the transpose of right. */
    private static void multiply(double[][] left, double[][] right, double[][] product) {
        for (int row = 0; row < STATES; row++) {
            for (int column = 0; column < STATES; column++) {
                product[row][column] = dot(left[row], right[column]);
            }
        }
    }

    private void predict() {
        for (int i = 0; i < STATES; i++) {
            vector[i] = dot(MOTION[i], state);
        }
        multiply(MOTION, covariance, matrix);
        multiply(MOTION, matrix, covariance);
        for (int i = 0; i < STATES; i++) {
            state[i] = vector[i];
            covariance[i][i] += DRIFT[i];
        }
    }

    /** Takes in a reading of one of the states. */
    private void correct(int measured, double reading, double variance) {
        double error = reading - state[measured];
        double spread = covariance[measured][measured] + variance;
        for (int i = 0; i < STATES; i++) {
            vector[i] = covariance[measured][i];
        }
        for (int row = 0; row < STATES; row++) {
            double gain = vector[row] / spread;
            state[row] += gain * error;
            for (int column = 0; column < STATES; column++) {
                covariance[row][column] -= gain * vector[column];
            }
        }
    }

    /** The sum of the estimated heights, in millionths, over so many steps. */
    public static long run(int steps) {
        Kalman filter = new Kalman();
        double height = 100, speed = 0, sum = 0;
        int seed = 22;
        for (int step = 0; step < steps; step++) {
            double acceleration = (120 - height) * 0.1;
            speed += acceleration * STEP;
            height += speed * STEP;
            seed = seed * 1664525 + 1013904223;
            filter.predict();
            filter.correct(2, acceleration + (byte) (seed >>> 16) / 256.0, 0.08);
            if (step % 4 == 0) {
                filter.correct(0, height + (seed >> 24) / 64.0, 1.3);
            }
            sum += filter.state[0];
        }
        return (long) (sum * 1e6);
    }
}
