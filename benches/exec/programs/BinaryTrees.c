/* The peer of tests/programs/BinaryTrees.java. */

struct tree {
    struct tree *left, *right;
};

/* A firmware's allocator: a pool of one size, with a free list. */
static struct tree pool[1 << 14], *unused = pool, *free_list;

static struct tree *tree_malloc(void)
{
    struct tree *tree = free_list;
    if (tree)
        free_list = tree->left;
    else if (unused < pool + sizeof pool / sizeof *pool)
        tree = unused++;
    else
        __builtin_trap();
    return tree;
}

static void tree_free(struct tree *tree)
{
    tree->left = free_list;
    free_list = tree;
}

static struct tree *grow(int depth)
{
    struct tree *left = depth ? grow(depth - 1) : 0, *right = depth ? grow(depth - 1) : 0;
    struct tree *tree = tree_malloc();
    *tree = (struct tree){left, right};
    return tree;
}

/* Counts and frees in one walk, which is the least that C must do. */
static int fell(struct tree *tree)
{
    int nodes = tree->left ? 1 + fell(tree->left) + fell(tree->right) : 1;
    tree_free(tree);
    return nodes;
}

long run(int deepest)
{
    struct tree *kept = grow(deepest);
    long nodes = 0;
    for (int depth = 2; depth <= deepest; depth += 2)
        for (int left = 4 << (deepest - depth); left > 0; left--)
            nodes += fell(grow(depth));
    return nodes + fell(kept);
}
