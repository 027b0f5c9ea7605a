/* The peer of Kalman.java. */

#include <stddef.h>
#include <stdint.h>

enum { STATES = 3 };
#define STEP 0.02

struct matrix {
    double at[STATES][STATES];
};

struct kalman {
    double state[STATES];
    struct matrix covariance;
};

static const struct matrix motion = {{{1, STEP, STEP * STEP / 2}, {0, 1, STEP}, {0, 0, 1}}};
static const double drift[STATES] = {0.001, 0.002, 0.05};

static double dot(const double *left, const double *right)
{
    double sum = 0;
    for (size_t i = 0; i < STATES; i++)
        sum += left[i] * right[i];
    return sum;
}

static void multiply(const struct matrix *left, const struct matrix *right, struct matrix *product)
{
    for (size_t row = 0; row < STATES; row++)
        for (size_t column = 0; column < STATES; column++)
            product->at[row][column] = dot(left->at[row], right->at[column]);
}

static void predict(struct kalman *filter)
{
    double vector[STATES];
    struct matrix matrix;
    for (size_t i = 0; i < STATES; i++)
        vector[i] = dot(motion.at[i], filter->state);
    multiply(&motion, &filter->covariance, &matrix);
    multiply(&motion, &matrix, &filter->covariance);
    for (size_t i = 0; i < STATES; i++) {
        filter->state[i] = vector[i];
        filter->covariance.at[i][i] += drift[i];
    }
}

static void correct(struct kalman *filter, size_t measured, double reading, double variance)
{
    double vector[STATES];
    double error = reading - filter->state[measured];
    double spread = filter->covariance.at[measured][measured] + variance;
    for (size_t i = 0; i < STATES; i++)
        vector[i] = filter->covariance.at[measured][i];
    for (size_t row = 0; row < STATES; row++) {
        double gain = vector[row] / spread;
        filter->state[row] += gain * error;
        for (size_t column = 0; column < STATES; column++)
            filter->covariance.at[row][column] -= gain * vector[column];
    }
}

int64_t run(int steps)
{
    struct kalman filter = {.covariance = {{{10, 0, 0}, {0, 10, 0}, {0, 0, 10}}}};
    double height = 100, speed = 0, sum = 0;
    uint32_t seed = 22;
    for (int step = 0; step < steps; step++) {
        double acceleration = (120 - height) * 0.1;
        speed += acceleration * STEP;
        height += speed * STEP;
        seed = seed * 1664525 + 1013904223;
        predict(&filter);
        correct(&filter, 2, acceleration + (int8_t)(seed >> 16) / 256.0, 0.08);
        if (step % 4 == 0)
            correct(&filter, 0, height + ((int32_t)seed >> 24) / 64.0, 1.3);
        sum += filter.state[0];
    }
    return (int64_t)(sum * 1e6);
}
