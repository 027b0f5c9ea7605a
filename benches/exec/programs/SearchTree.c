/* The peer of SearchTree.java. */

#include <stddef.h>
#include <stdint.h>

enum { LOOKUPS_FOR_EACH_PUT = 3, MOST_NODES = 4096 };

struct node {
    int key, value, height;
    struct node *left, *right;
};

/* Nothing is removed, so nodes come from a pool in order. */
struct tree {
    struct node *root;
    size_t size;
    struct node pool[MOST_NODES];
};

static int height(const struct node *node)
{
    return node ? node->height : 0;
}

static void measure(struct node *node)
{
    int left = height(node->left), right = height(node->right);
    node->height = (left > right ? left : right) + 1;
}

static struct node *rotate_left(struct node *node)
{
    struct node *top = node->right;
    node->right = top->left;
    top->left = node;
    measure(node);
    measure(top);
    return top;
}

static struct node *rotate_right(struct node *node)
{
    struct node *top = node->left;
    node->left = top->right;
    top->right = node;
    measure(node);
    measure(top);
    return top;
}

static struct node *balance(struct node *node)
{
    int lean = height(node->left) - height(node->right);
    if (lean > 1) {
        if (height(node->left->left) < height(node->left->right))
            node->left = rotate_left(node->left);
        return rotate_right(node);
    }
    if (lean < -1) {
        if (height(node->right->right) < height(node->right->left))
            node->right = rotate_right(node->right);
        return rotate_left(node);
    }
    measure(node);
    return node;
}

static struct node *insert(struct tree *tree, struct node *node, int key, int value)
{
    if (!node) {
        if (tree->size == MOST_NODES)
            __builtin_trap();
        node = &tree->pool[tree->size++];
        *node = (struct node){.key = key, .value = value, .height = 1};
        return node;
    }
    if (key < node->key) {
        node->left = insert(tree, node->left, key, value);
    } else if (key > node->key) {
        node->right = insert(tree, node->right, key, value);
    } else {
        node->value = value;
        return node;
    }
    return balance(node);
}

static void put(struct tree *tree, int key, int value)
{
    tree->root = insert(tree, tree->root, key, value);
}

static int get(const struct tree *tree, int key)
{
    const struct node *node = tree->root;
    while (node && node->key != key)
        node = key < node->key ? node->left : node->right;
    return node ? node->value : -1;
}

int64_t run(int puts)
{
    static struct tree tree;
    uint32_t seed = 9, hash = 0;
    tree.root = NULL;
    tree.size = 0;
    for (int i = 0; i < puts; i++) {
        seed = seed * 1664525 + 1013904223;
        put(&tree, seed >> 20, i);
        for (int lookup = 0; lookup < LOOKUPS_FOR_EACH_PUT; lookup++) {
            seed = seed * 1664525 + 1013904223;
            hash = hash * 31 + get(&tree, seed >> 20);
        }
    }
    return (int64_t)tree.size << 32 | hash;
}
