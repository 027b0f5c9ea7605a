package hotcore;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import jdk.vm.ci.meta.JavaConstant;

/** A switch on an enum's ordinal. javac would first look the ordinal up in a table, which the build has filled. */
final class EnumSwitch {
    private static final Set<ImageObject> TABLES = new HashSet<>();

    final int[] keys;
    /** For each key and then the default. */
    final int[] successors;
    final double[] probabilities;

    /** Takes the keys, in order, and the successors of the switch on the table's element. */
    EnumSwitch(ImageObject table, int[] cases, int[] caseSuccessors) {
        int[] places = IntStream.range(0, table.length())
                .map(ordinal -> Arrays.binarySearch(cases, (int) table.bits(ordinal))).toArray();
        keys = IntStream.range(0, places.length).filter(ordinal -> places[ordinal] >= 0).toArray();
        successors = IntStream.concat(Arrays.stream(keys).map(ordinal -> places[ordinal]), IntStream.of(cases.length))
                .map(place -> caseSuccessors[place]).toArray();
        probabilities = new double[successors.length];
        Arrays.fill(probabilities, 1d / probabilities.length);
    }

    /** Notes the value of a static final field. */
    static void note(ImageField field, JavaConstant value) {
        if (field.isSynthetic() && field.getName().startsWith("$SwitchMap$") && value.isNonNull()) {
            TABLES.add(ImageObject.of(value));
        }
    }

    static boolean isTable(ImageObject array) {
        return TABLES.contains(array);
    }
}
