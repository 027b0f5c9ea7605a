/** An AVL tree from addresses to ports, as a switch might keep: learnt, and then looked up. */
public final class SearchTree {
    private static final int LOOKUPS_FOR_EACH_PUT = 3;

    private static final class Node {
        final int key;
        int value;
        int height = 1;
        Node left, right;

        Node(int key, int value) {
            this.key = key;
            this.value = value;
        }
    }

    private Node root;
    private int size;

    private static int height(Node node) {
        return node == null ? 0 : node.height;
    }

    private static void measure(Node node) {
        node.height = Math.max(height(node.left), height(node.right)) + 1;
    }

    private static Node rotateLeft(Node node) {
        Node top = node.right;
        node.right = top.left;
        top.left = node;
        measure(node);
        measure(top);
        return top;
    }

    private static Node rotateRight(Node node) {
        Node top = node.left;
        node.left = top.right;
        top.right = node;
        measure(node);
        measure(top);
        return top;
    }

    private static Node balance(Node node) {
        int lean = height(node.left) - height(node.right);
        if (lean > 1) {
            if (height(node.left.left) < height(node.left.right)) {
                node.left = rotateLeft(node.left);
            }
            return rotateRight(node);
        }
        if (lean < -1) {
            if (height(node.right.right) < height(node.right.left)) {
                node.right = rotateRight(node.right);
            }
            return rotateLeft(node);
        }
        measure(node);
        return node;
    }

    private Node insert(Node node, int key, int value) {
        if (node == null) {
            size++;
            return new Node(key, value);
        }
        if (key < node.key) {
            node.left = insert(node.left, key, value);
        } else if (key > node.key) {
            node.right = insert(node.right, key, value);
        } else {
            node.value = value;
            return node;
        }
        return balance(node);
    }

    private void put(int key, int value) {
        root = insert(root, key, value);
    }

    /** A key's value, or -1. */
    private int get(int key) {
        Node node = root;
        while (node != null && node.key != key) {
            node = key < node.key ? node.left : node.right;
        }
        return node == null ? -1 : node.value;
    }

    /** The tree's size and a hash of what was found, after so many puts. */
    public static long run(int puts) {
        SearchTree tree = new SearchTree();
        int seed = 9, hash = 0;
        for (int i = 0; i < puts; i++) {
            seed = seed * 1664525 + 1013904223;
            tree.put(seed >>> 20, i);
            for (int lookup = 0; lookup < LOOKUPS_FOR_EACH_PUT; lookup++) {
                seed = seed * 1664525 + 1013904223;
                hash = hash * 31 + tree.get(seed >>> 20);
            }
        }
        return (long) tree.size << 32 | hash & 0xffffffffL;
    }
}
