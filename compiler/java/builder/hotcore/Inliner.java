package hotcore;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import jdk.internal.misc.Unsafe;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.bytecode.BytecodeStream;
import org.graalvm.compiler.bytecode.Bytecodes;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import org.graalvm.compiler.nodes.graphbuilderconf.InlineInvokePlugin;
import org.graalvm.compiler.nodes.java.NewInstanceNode;
import org.graalvm.compiler.nodes.util.GraphUtil;

/** Chooses the statically bound calls that are inlined into one graph, and remembers them. */
final class Inliner implements InlineInvokePlugin {
    /** Sizes of bytecode. A tiny method, such as a getter, is no larger than its call. */
    private static final int TINY_BYTES = 6;
    private static final int SMALL_BYTES = 35;
    private static final int MEDIUM_BYTES = 120;
    /** Only a method that has one caller is inlined at this size, since it then needs no code of its own. */
    private static final int LARGE_BYTES = 800;
    private static final int LIBRARY_DEPTH = 5;
    /** Lambdas and iterators take several levels of tiny methods. */
    private static final int PROGRAM_DEPTH = 9;
    /** A graph of more nodes takes in no more methods. */
    private static final int NODES = 2500;
    /** This leaves room for the small methods that a large one calls. */
    private static final int NODES_FOR_LARGE = 1000;
    /** Their code is cold or must stay a call. */
    private static final Set<Class<?>> OUT_OF_LINE =
            Set.of(StringBuilder.class, Instructions.class, ClassState.class, Failures.class);
    /** These are too large for each use, but make one method of {@code StringBuilder.append(char)}. */
    private static final Set<String> PARTS_OF_APPEND = Set.of("java.lang.AbstractStringBuilder.append(char)",
            "java.lang.AbstractStringBuilder.ensureCapacityInternal(int)");

    final Set<ResolvedJavaMethod> inlined = new HashSet<>();

    @Override
    public InlineInfo shouldInlineInvoke(GraphBuilderContext context, ResolvedJavaMethod target,
            ValueNode[] arguments) {
        if (target.isNative() || Bindings.isSupplied(target) || Subset.objection(target, false) != null
                || OptionalParts.has(target) || !isTrivial(target) && !accessesField(target, arguments)
                        && !fits((Parser) context, target, arguments)) {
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

    private static boolean fits(Parser parser, ResolvedJavaMethod target, ValueNode[] arguments) {
        if (parser.getGraph().getNodeCount() > NODES || staysOutOfLine(parser, target)) {
            return false;
        }
        int depth = 0;
        int copies = 0;
        for (GraphBuilderContext caller = parser; caller != null; caller = caller.getParent()) {
            depth++;
            copies += caller.getMethod().equals(target) ? 1 : 0;
        }
        boolean mayRemove = parser.favoursSpeed() && Arrays.stream(arguments).anyMatch(it -> isShortLived(it, target));
        if (depth > (mayRemove || Graal.isOwn(target) ? PROGRAM_DEPTH : LIBRARY_DEPTH)) {
            return false;
        } else if (parser.isCovered()) {
            return parser.favoursSpeed() && target.getCodeSize() <= SMALL_BYTES && Outline.of(target).isLeaf;
        } else if (parser.isAboutToThrow()) {
            return copies == 0 && target.getCodeSize() <= TINY_BYTES;
        } else if (!Graal.isOwn(target)) {
            boolean mayBeLarger = mayRemove || isPartOfAppend(parser, target);
            return copies == 0 && target.getCodeSize() <= (mayBeLarger ? MEDIUM_BYTES : SMALL_BYTES);
        } else if (copies > 0 || Outline.of(target).callsItself) {
            // A recursive method is unrolled once, which halves its calls.
            return depth == 1 && copies == 1 && Outline.of(target).bytes <= MEDIUM_BYTES;
        }
        return isWorthItsBytes(parser, target, mayRemove);
    }

    /** For a method of the program. */
    private static boolean isWorthItsBytes(Parser parser, ResolvedJavaMethod target, boolean mayRemove) {
        Outline outline = Outline.of(target);
        int furtherCopies = CallCounts.of(target) - 1;
        if (furtherCopies == 0 && outline.bytes <= LARGE_BYTES && parser.getGraph().getNodeCount() < NODES_FOR_LARGE) {
            return true;
        } else if (outline.hasLoop) {
            // The call costs little beside the loop.
            return outline.bytes * Math.max(furtherCopies, 1) <= SMALL_BYTES;
        }
        return outline.bytes <= SMALL_BYTES
                || outline.bytes * (mayRemove || parser.isInLoop() ? 1 : Math.max(furtherCopies, 1)) <= MEDIUM_BYTES;
    }

    private static boolean staysOutOfLine(Parser parser, ResolvedJavaMethod target) {
        Class<?> holder = Graal.holder(target);
        return Graal.isOfThrowable(target) || OUT_OF_LINE.contains(holder)
                || Graal.isOurs(target) && Generated.is(holder) || parser.favoursSpeed() && Boxing.isValueOf(target)
                // Most strings are Latin-1, and each use of String.charAt would have this too.
                || target.getName().equals("charAt") && holder.getName().equals("java.lang.StringUTF16");
    }

    private static boolean isPartOfAppend(Parser parser, ResolvedJavaMethod target) {
        ResolvedJavaMethod root = parser.getGraph().method();
        return Graal.holder(root) == StringBuilder.class && root.format("%n(%p)").equals("append(char)")
                && PARTS_OF_APPEND.contains(target.format("%H.%n(%p)"));
    }

    /** Whether this graph makes the argument, and it is likely to vanish if the target is inlined. */
    private static boolean isShortLived(ValueNode argument, ResolvedJavaMethod target) {
        ValueNode made = GraphUtil.unproxify(argument);
        if (!(made instanceof NewInstanceNode)) {
            return false;
        }
        Class<?> type = Graal.mirror(((NewInstanceNode) made).instanceClass());
        return Generated.is(type) || Graal.isOwn(target) || Iterator.class.isAssignableFrom(type)
                && Graal.holder(target).isAssignableFrom(type);
    }
}
