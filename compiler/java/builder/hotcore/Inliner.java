package hotcore;

import java.util.HashSet;
import java.util.Set;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import org.graalvm.compiler.nodes.graphbuilderconf.InlineInvokePlugin;

/** Chooses the statically bound calls that are inlined into one graph, and remembers them. */
final class Inliner implements InlineInvokePlugin {
    /** The most bytes of code in an inlined method: of the program, and of the JDK. */
    private static final int PROGRAM_BYTES = 120;
    private static final int JDK_BYTES = 35;
    private static final int DEPTH = 5;
    /** A graph of more nodes takes in no more methods. */
    private static final int NODES = 2500;

    final Set<ResolvedJavaMethod> inlined = new HashSet<>();

    @Override
    public InlineInfo shouldInlineInvoke(GraphBuilderContext context, ResolvedJavaMethod target,
            ValueNode[] arguments) {
        if (((Parser) context).isCovered() || context.getGraph().getNodeCount() > NODES || !isWorthInlining(target)) {
            return null;
        }
        int depth = 0;
        int copies = 0;
        for (GraphBuilderContext caller = context; caller != null; caller = caller.getParent()) {
            depth++;
            copies += caller.getMethod().equals(target) ? 1 : 0;
        }
        // A recursive method of the program is unrolled once, which halves its calls.
        if (depth > DEPTH || copies > (Graal.isJdk(target) ? 0 : 1)) {
            return null;
        }
        inlined.add(target);
        return InlineInfo.createStandardInlineInfo(target);
    }

    /** Code that builds exceptions and their messages is cold, and would only swell the image. */
    private static boolean isWorthInlining(ResolvedJavaMethod target) {
        Class<?> holder = Graal.mirror(target.getDeclaringClass());
        return !target.isNative() && !Bindings.isSupplied(target) && Subset.objection(target) == null
                && !Graal.isOfThrowable(target) && holder != StringBuilder.class && holder != Instructions.class
                && target.getCodeSize() <= (Graal.isJdk(target) ? JDK_BYTES : PROGRAM_BYTES);
    }
}
