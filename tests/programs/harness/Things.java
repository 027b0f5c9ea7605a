/** The classes that generated methods make, test and call. */
final class Things {
    interface Op {
        int apply(int x);

        default int twice(int x) {
            return apply(apply(x));
        }
    }

    static class Node {
        boolean booleanField;
        byte byteField;
        short shortField;
        char charField;
        int intField;
        long longField;
        float floatField;
        double doubleField;
        /** A loop's limit, which calls change. */
        int count;
        int[] ints;
        Node next;

        Node(int value, Node next) {
            intField = value;
            byteField = (byte) value;
            charField = (char) value;
            doubleField = value;
            count = value & 7;
            ints = next == null ? new int[12] : next.ints;
            this.next = next;
        }

        int weigh(int x) {
            return intField + x;
        }

        void change() {
            count = count + 5 & 7;
            intField++;
        }

        /** Too many arguments of either sort for registers, and it allocates while its references are live. */
        long spread(int a, double b, long c, float d, Node e, int f, double g, int h, float i, int[] j, long k) {
            Node made = new Leaf(a ^ f, this);
            longField += c - k + (long) (b - g) + (int) (d * i) + 3 * h;
            return made.weigh(h) + (e == this ? 1 : 2) + (j == null ? 0 : j.length) + longField;
        }
    }

    static class Leaf extends Node {
        Leaf(int value, Node next) {
            super(value, next);
        }

        @Override
        int weigh(int x) {
            return shortField++ ^ x;
        }
    }

    static final class Twig extends Leaf implements Op {
        Twig(int value, Node next) {
            super(value, next);
        }

        @Override
        public int apply(int x) {
            return ints[x & 7] += x;
        }

        @Override
        void change() {
            ints = new int[ints.length - 1 | 8];
            Inputs.intStatic += 3;
        }
    }

    static final class Branch extends Node implements Op {
        Branch(int value, Node next) {
            super(value, next);
        }

        @Override
        public int apply(int x) {
            if ((x & 31) == 13) {
                throw new Refused("thirteen");
            }
            return x * count--;
        }

        @Override
        int weigh(int x) {
            floatField += x;
            return super.weigh(x) * 3;
        }
    }

    /** Small and short-lived, so that a compiler may keep it in registers. */
    static final class Pair {
        int first;
        byte second;

        Pair(int first, int second) {
            this.first = first;
            this.second = (byte) second;
        }

        Pair plus(int x) {
            return new Pair(second + x, first);
        }
    }

    static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Refused(String message) {
            super(message);
        }
    }

    static final int[] TABLE = new int[16];

    static {
        for (int i = 0; i < TABLE.length; i++) {
            TABLE[i] = i * i * 0x01234567;
        }
    }

    private Things() {}

    static int at(int[] array, int index) {
        return array[index];
    }

    static int apply(Op op, int x) {
        return op.apply(x);
    }
}
