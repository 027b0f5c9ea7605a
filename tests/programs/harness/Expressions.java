/** Writes the expressions of a generated method. */
final class Expressions {
    private final Scope scope;
    private final Dice dice;

    Expressions(Scope scope) {
        this.scope = scope;
        dice = scope.dice;
    }

    String of(Primitive type, int depth) {
        if (depth == 0) {
            return leaf(type);
        }
        int below = depth - 1, form = dice.below(11);
        if (form == 0) {
            return "(" + condition(below) + " ? " + of(type, below) + " : " + of(type, below) + ")";
        } else if (type == Primitive.BOOLEAN) {
            return comparison(form < 4 ? type : scope.number(), below);
        }
        Primitive left = dice.oneIn(3) ? scope.number() : type;
        Primitive right = dice.oneIn(3) ? scope.number() : left;
        String value;
        if (form == 1) {
            value = of(scope.number(), below);
        } else if (form == 2) {
            value = (left.isWhole() ? dice.pick("- ", "~") : "- ") + of(left, below);
        } else if (form == 3) {
            value = library(left, below);
        } else {
            value = of(left, below) + " " + operator(left, right) + " " + of(right, below);
        }
        return "((" + type + ") (" + value + "))";
    }

    /** Never a constant, so that javac finds no statement unreachable. */
    String condition(int depth) {
        switch (dice.below(scope.usesObjects ? 8 : 4)) {
            case 0: return "(" + scope.counter() + dice.pick(" == ", " > ", " < ", " % 3 == ") + small() + ")";
            case 4: return "(" + object() + " instanceof " + dice.pick("Things.Leaf", "Things.Twig", "Things.Op",
                    "Things.Node", "Things.Branch", "int[]", "Comparable") + ")";
            case 5: return "(" + node() + dice.pick(" == ", " != ") + (dice.oneIn(2) ? "null" : scope.node()) + ")";
            default: return of(Primitive.BOOLEAN, depth);
        }
    }

    String operator(Primitive left, Primitive right) {
        return left.isWhole() && right.isWhole()
                ? dice.pick("+", "+", "-", "*", "/", "%", "&", "|", "^", "^", "<<", ">>", ">>>")
                : dice.pick("+", "-", "*", "/", "%");
    }

    /** A variable, an element or a field, to assign to. */
    String target(Primitive type) {
        return dice.oneIn(2) ? scope.assigned(type) : place(type);
    }

    /** An index that is mostly within an array's bounds. */
    String index() {
        String i = scope.counter();
        switch (dice.below(28)) {
            case 0: case 1: return i + " + " + scope.fixed("k");
            case 2: case 3: return i + dice.pick(" + 1", " + 1", " + 2", " - 1");
            case 4: return dice.pick("2 * " + i, "2 * " + i + " + 1", i + " << 1", "3 * " + i);
            case 5: return scope.fixed("n") + " - " + i;
            case 6: return i + dice.pick(" >> 1", " >>> 1", " / 3", " % 5", " & 7", " ^ 1");
            case 7: return scope.counter() + dice.pick(" + ", " * " + scope.fixed("k") + " + ") + i;
            case 8: return of(Primitive.INT, 0) + dice.pick(" & 7", " & 7", " & 15", " >>> 29", " % 9");
            case 9: return small();
            // These overflow, and come back into range.
            case 10: return i + " + " + scope.fixed("high") + " + " + scope.fixed("high") + " + 12 >> 1";
            case 11: return dice.pick(i + " * 0x40000001 & 0x3fffffff", "(int) (" + i + " + 0x300000000L)",
                    "(byte) (" + i + " + 256)", i + " + " + scope.fixed("low") + " + 0x80000000");
            case 12: return "11 - " + i;
            default: return i;
        }
    }

    String small() {
        return dice.oneIn(2) ? scope.fixed(dice.pick("n", "k")) : String.valueOf(dice.below(8));
    }

    String node() {
        switch (dice.below(12)) {
            case 0: return scope.node() + ".next";
            case 1: case 2: return scope.input("Things.Node[]", "nodes") + "[" + index() + "]";
            case 3: return "((" + dice.pick("Things.Node", "Things.Node", "Things.Leaf") + ") " + object() + ")";
            default: return scope.node();
        }
    }

    String newNode() {
        return "new Things." + dice.pick("Node", "Leaf", "Twig", "Branch") + "(" + of(Primitive.INT, 0) + ", "
                + scope.node() + ")";
    }

    String object() {
        return dice.oneIn(3) ? scope.input("Object", "object")
                : scope.input("Object[]", "objects") + "[" + index() + "]";
    }

    String leaf(Primitive type) {
        if (type != Primitive.BOOLEAN && dice.oneIn(5)) {
            return "(" + (dice.oneIn(3) ? dice.pick(type.edges) : dice.oneIn(2) ? dice.literal(type)
                    : "(" + type + ") " + dice.pick(2, 3, 7, 8, 10, 255, 4095, 4096, -4096, -4097)) + ")";
        } else if (type != Primitive.BOOLEAN && !scope.counters.isEmpty() && dice.oneIn(5)) {
            return "((" + type + ") (" + scope.counter()
                    + dice.pick("", "", " * 5", " * 0x30000001", " + 0x7ffffffc", " - 0x7ffffffc - 9") + "))";
        } else if (type != Primitive.BOOLEAN && scope.usesObjects && dice.oneIn(5)) {
            return "((" + type + ") " + call() + ")";
        }
        return dice.oneIn(scope.counters.isEmpty() ? 4 : 2) ? place(type) : scope.variable(type);
    }

    private String place(Primitive type) {
        if (!scope.usesArrays) {
            return dice.oneIn(3) ? localElement(type) : scope.assigned(type);
        }
        boolean isInt = type == Primitive.INT;
        switch (dice.below(scope.usesObjects ? 12 : 8)) {
            case 0: return dice.oneIn(2) ? "Inputs." + type + "Static" : localElement(type);
            case 1: return isInt ? scope.input("int[][]", "grid") + "[" + index() + "][" + index() + "]"
                    : element(type);
            case 8: return isInt ? node() + ".ints[" + index() + "]" : element(type);
            case 9: return isInt ? scope.pair() + ".first" : type == Primitive.BYTE ? scope.pair() + ".second"
                    : element(type);
            case 10: case 11: return node() + "." + type + "Field";
            default: return element(type);
        }
    }

    String element(Primitive type) {
        return scope.array(type) + "[" + index() + "]";
    }

    private String localElement(Primitive type) {
        return scope.localArray(type) + "[" + (dice.oneIn(3) ? scope.variable(Primitive.INT) + " & 1" : dice.below(2))
                + "]";
    }

    /** A call that gives a whole number. Many change fields, and some throw. */
    private String call() {
        String x = dice.oneIn(2) ? scope.counter() : scope.variable(Primitive.INT);
        switch (dice.below(12)) {
            case 0: case 1: return scope.input("Things.Op", "op") + dice.pick(".apply(", ".twice(") + x + ")";
            case 2: return "Things.at(" + scope.array(Primitive.INT) + ", " + index() + ")";
            case 3: return "Things.TABLE[" + index() + "]";
            case 4: return scope.input("String", "text") + ".charAt(" + index() + ")";
            case 5: return "(int) " + scope.input("java.util.List<Integer>", "list") + ".get(" + index() + ")";
            case 6: return "Things.apply(x -> x * " + scope.fixed("k") + " / " + scope.fixed("n") + ", " + x + ")";
            case 7: return node() + ".spread(" + String.join(", ", x, scope.variable(Primitive.DOUBLE),
                    scope.variable(Primitive.LONG), scope.variable(Primitive.FLOAT), scope.node(), small(),
                    dice.literal(Primitive.DOUBLE), scope.counter(), scope.variable(Primitive.FLOAT),
                    scope.array(Primitive.INT), scope.variable(Primitive.LONG)) + ")";
            case 8: return newNode() + ".weigh(" + x + ")";
            default: return node() + ".weigh(" + x + ")";
        }
    }

    private String comparison(Primitive operands, int depth) {
        String sign = operands == Primitive.BOOLEAN ? dice.pick("&&", "||", "&", "|", "^", "==")
                : dice.pick("<", "<=", ">", ">=", "==", "!=");
        return dice.pick("(", "(", "!(") + of(operands, depth) + " " + sign + " " + of(operands, depth) + ")";
    }

    private String library(Primitive type, int depth) {
        String x = of(type, depth), box = type == Primitive.LONG ? "Long." : "Integer.";
        switch (dice.below(type.isWhole() ? 6 : 3)) {
            case 0: return "Math.abs(" + x + ")";
            case 1: case 2: return dice.pick("Math.min(", "Math.max(") + x + ", " + of(type, depth) + ")";
            case 3: return box + dice.pick("rotateLeft(", "rotateRight(") + x + ", " + of(Primitive.INT, 0) + ")";
            case 4: return box + dice.pick("compareUnsigned(", "compare(") + x + ", " + of(type, depth) + ")";
            default: return box + dice.pick("bitCount(", "numberOfLeadingZeros(", "signum(", "valueOf(") + x
                    + ") + 0";
        }
    }
}
