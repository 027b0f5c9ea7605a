package hotcore;

/**
 * The build copies this class for each class of which the program makes objects by a call. In a copy the class is a
 * constant, so each allocation is a node, which is far quicker than a native method.
 */
final class Allocator {
    private Allocator() {}

    private static native Class<?> type();

    static Object instance() {
        return Machine.newInstance(type());
    }

    static Object array(int length) {
        return Instructions.newArray(ClassFacts.element(type()), length);
    }

    /** {@code multianewarray} with two lengths. */
    static Object matrix(int rows, int columns) {
        if ((rows | columns) < 0) {
            return new int[rows < 0 ? rows : columns]; // Throws.
        }
        Class<?> row = ClassFacts.element(type());
        Object[] matrix = (Object[]) Instructions.newArray(row, rows);
        for (int at = 0; at < rows; at++) {
            matrix[at] = Instructions.newArray(ClassFacts.element(row), columns);
        }
        return matrix;
    }
}
