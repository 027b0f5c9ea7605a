package hotcore;

import static org.graalvm.compiler.bytecode.Bytecodes.*;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.bytecode.BytecodeStream;

/** A method's long array literals. A copy of a ready array is far smaller than a store for each element. */
final class ArrayLiterals {
    private static final int FEWEST_ELEMENTS = 16;
    /** javac cannot write more in one method. */
    private static final int MOST_ELEMENTS = 1 << 14;
    private static final Map<ResolvedJavaMethod, ArrayLiterals> ALL = new HashMap<>();

    /** The method's code, with {@code nop} in place of those stores. */
    final byte[] code;
    /** By the place of the instruction that allocates it. */
    final Map<Integer, ImageObject> arrays = new HashMap<>();

    private final Linker linker;
    private final BitSet targets = new BitSet();

    private ArrayLiterals(ResolvedJavaMethod method) {
        linker = Linker.of(method);
        code = linker.code.clone();
        BytecodeStream stream = new BytecodeStream(linker.code);
        for (; stream.currentBC() != END; stream.next()) {
            if (isBranch(stream.currentBC())) {
                targets.set(stream.readBranchDest());
            }
        }
        stream.setBCI(0);
        for (int previous = -1; stream.currentBC() != END; previous = stream.currentBCI(), stream.next()) {
            if (stream.currentBC() == NEWARRAY || stream.currentBC() == ANEWARRAY) {
                find(previous);
            }
        }
    }

    static ArrayLiterals of(ResolvedJavaMethod method) {
        return ALL.computeIfAbsent(method, ArrayLiterals::new);
    }

    /** Reads a length, an allocation, and as many stores of constants as follow. */
    private void find(int start) {
        BytecodeStream stream = new BytecodeStream(linker.code);
        stream.setBCI(start);
        JavaConstant length = constant(stream);
        int allocation = stream.currentBCI();
        Class<?> type = length == null ? null : linker.arrayAt(stream);
        if (type == null || length.asInt() < FEWEST_ELEMENTS || length.asInt() > MOST_ELEMENTS) {
            return;
        }
        ImageObject array = ImageObject.array(type, length.asInt(), null);
        stream.next();
        int first = stream.currentBCI();
        int end = first;
        int count = 0;
        for (; store(stream, array); count++) {
            end = stream.currentBCI();
        }
        if (count >= FEWEST_ELEMENTS && targets.get(allocation, end).isEmpty()) {
            Arrays.fill(code, first, end, (byte) NOP);
            arrays.put(allocation, array);
        }
    }

    /** Reads {@code dup}, an index, a value and a store, and does that if it cannot fail. */
    private boolean store(BytecodeStream stream, ImageObject array) {
        if (stream.currentBC() != DUP) {
            return false;
        }
        stream.next();
        JavaConstant index = constant(stream);
        JavaConstant value = index == null ? null : constant(stream);
        if (value == null || stream.currentBC() < IASTORE || stream.currentBC() > SASTORE
                || index.asInt() < 0 || index.asInt() >= array.length() || array.elementKind == JavaKind.Object
                        && !array.type.getComponentType().isAssignableFrom(ImageObject.of(value).type)) {
            return false;
        }
        array.set(index.asInt(), value);
        stream.next();
        return true;
    }

    /** Reads an instruction that pushes a number, a string or a class. Null for any other. */
    private JavaConstant constant(BytecodeStream stream) {
        int opcode = stream.currentBC();
        Link link = opcode >= LDC && opcode <= LDC2_W ? linker.at(stream.currentBCI()) : null;
        JavaConstant value = link instanceof Link.Constant ? ((Link.Constant) link).value
                : opcode > ACONST_NULL && opcode <= SIPUSH ? Arithmetic.literal(stream) : null;
        if (value != null) {
            stream.next();
        }
        return value;
    }
}
