package hotcore;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import jdk.internal.misc.Unsafe;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.bytecode.BytecodeStream;
import org.graalvm.compiler.bytecode.Bytecodes;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import org.graalvm.compiler.nodes.graphbuilderconf.InlineInvokePlugin;

/** Chooses the statically bound calls that are inlined into one graph, and remembers them. */
final class Inliner implements InlineInvokePlugin {
    /** The most bytes of code in an inlined method: of the program, and of the JDK or a library. */
    private static final int PROGRAM_BYTES = 120;
    private static final int LIBRARY_BYTES = 35;
    private static final int DEPTH = 5;
    /** A graph of more nodes takes in no more methods. */
    private static final int NODES = 2500;
    /** Their code is cold or must stay a call. */
    private static final Set<Class<?>> OUT_OF_LINE =
            Set.of(StringBuilder.class, Instructions.class, ClassState.class, Failures.class);

    final Set<ResolvedJavaMethod> inlined = new HashSet<>();

    @Override
    public InlineInfo shouldInlineInvoke(GraphBuilderContext context, ResolvedJavaMethod target,
            ValueNode[] arguments) {
        if (target.isNative() || Bindings.isSupplied(target) || Subset.objection(target, false) != null
                || OptionalParts.has(target)
                || !isTrivial(target) && !accessesField(target, arguments) && !fits((Parser) context, target)) {
            return null;
        }
        inlined.add(target);
        return InlineInfo.createStandardInlineInfo(target);
    }

    /** Whether it only returns a constant or an argument. It cannot throw, so a handler may cover it. */
    private static boolean isTrivial(ResolvedJavaMethod target) {
        BytecodeStream stream = new BytecodeStream(Linker.of(target).code);
        if (stream.currentBC() <= Bytecodes.SIPUSH
                || stream.currentBC() >= Bytecodes.ILOAD && stream.currentBC() <= Bytecodes.ALOAD_3) {
            stream.next();
        }
        return stream.currentBC() >= Bytecodes.IRETURN && stream.currentBC() <= Bytecodes.RETURN;
    }

    /** The offset of one of the {@link Variables} means something only as a constant. These cannot throw either. */
    private static boolean accessesField(ResolvedJavaMethod target, ValueNode[] arguments) {
        Class<?> holder = Graal.holder(target);
        if (holder == Unsafe.class || holder == UnsafeSubstitutions.class) {
            return Arrays.stream(arguments).skip(2).limit(1).anyMatch(offset -> offset.isConstant()
                    && offset.getStackKind() == JavaKind.Long && offset.asJavaConstant().asLong() < 0);
        }
        return holder.getName().startsWith("java.lang.invoke.VarHandle") && holder.getName().contains("$Field");
    }

    private static boolean fits(Parser parser, ResolvedJavaMethod target) {
        if (parser.isCovered() || parser.getGraph().getNodeCount() > NODES || Graal.isOfThrowable(target)
                || OUT_OF_LINE.contains(Graal.holder(target))
                || Graal.isOurs(target) && Generated.is(Graal.holder(target))
                || target.getCodeSize() > (Graal.isOwn(target) ? PROGRAM_BYTES : LIBRARY_BYTES)) {
            return false;
        }
        int depth = 0;
        int copies = 0;
        for (GraphBuilderContext caller = parser; caller != null; caller = caller.getParent()) {
            depth++;
            copies += caller.getMethod().equals(target) ? 1 : 0;
        }
        // A recursive method of the program is unrolled once, which halves its calls.
        return depth <= DEPTH && copies <= (Graal.isOwn(target) ? 1 : 0);
    }
}
