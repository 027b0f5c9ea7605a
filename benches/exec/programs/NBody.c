/* The peer of tests/programs/NBody.java. */

enum { BODIES = 5 };
static const double STEP = 0.01;

struct body {
    double x, y, z, vx, vy, vz, mass;
};

static void attract(struct body *a, struct body *b)
{
    double dx = b->x - a->x, dy = b->y - a->y, dz = b->z - a->z;
    double square = dx * dx + dy * dy + dz * dz;
    double pull = STEP / (square * __builtin_sqrt(square));
    double on_a = pull * b->mass, on_b = pull * a->mass;
    a->vx += dx * on_a;
    a->vy += dy * on_a;
    a->vz += dz * on_a;
    b->vx -= dx * on_b;
    b->vy -= dy * on_b;
    b->vz -= dz * on_b;
}

long run(int steps)
{
    struct body bodies[BODIES] = {{.mass = 1}};
    for (int i = 1; i < BODIES; i++)
        bodies[i] = (struct body){
            .mass = 0.001 / i, .x = i, .z = 0.05 * i, .vy = 1 / __builtin_sqrt(i)};
    for (int step = 0; step < steps; step++) {
        for (int i = 1; i < BODIES; i++)
            for (int j = 0; j < i; j++)
                attract(&bodies[i], &bodies[j]);
        for (struct body *body = bodies; body < bodies + BODIES; body++) {
            body->x += STEP * body->vx;
            body->y += STEP * body->vy;
            body->z += STEP * body->vz;
        }
    }
    union {
        double real;
        long bits;
    } sum = {0};
    for (struct body *body = bodies; body < bodies + BODIES; body++)
        sum.real += body->x + body->y + body->z;
    return sum.bits;
}
