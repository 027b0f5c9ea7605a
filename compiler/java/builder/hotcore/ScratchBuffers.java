package hotcore;

import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.graphbuilderconf.GraphBuilderContext;

/** The buffers that the JDK keeps for each thread, to convert numbers to text. An image has one of each. */
final class ScratchBuffers {
    private static final Set<String> OWNERS = Set.of("java.math.BigDecimal", "jdk.internal.math.FloatingDecimal");
    private static final ResolvedJavaMethod GET = Graal.method(ThreadLocal.class, "get");
    private static final Map<ThreadLocal<?>, Object> BUFFERS = new IdentityHashMap<>();

    private ScratchBuffers() {}

    /** Puts the buffer in place of a call that fetches it. Returns whether this was one. */
    static boolean fold(GraphBuilderContext parser, ResolvedJavaMethod target, ValueNode[] arguments) {
        if (!target.equals(GET) || !OWNERS.contains(parser.getMethod().format("%H")) || !arguments[0].isConstant()) {
            return false;
        }
        // A new thread's buffer is one that the build itself has not used, and never will.
        Object buffer = BUFFERS.computeIfAbsent((ThreadLocal<?>) Graal.object((ConstantNode) arguments[0]),
                local -> CompletableFuture.supplyAsync(local::get, task -> new Thread(task).start()).join());
        parser.push(JavaKind.Object, Graal.constant(buffer, parser.getGraph()));
        return true;
    }
}
