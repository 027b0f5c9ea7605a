package hotcore;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jdk.vm.ci.meta.DeoptimizationReason;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.graalvm.compiler.core.common.type.PrimitiveStamp;
import org.graalvm.compiler.debug.GraalError;
import org.graalvm.compiler.graph.Node;
import org.graalvm.compiler.nodes.AbstractBeginNode;
import org.graalvm.compiler.nodes.DeoptimizeNode;
import org.graalvm.compiler.nodes.FixedGuardNode;
import org.graalvm.compiler.nodes.FixedNode;
import org.graalvm.compiler.nodes.FixedWithNextNode;
import org.graalvm.compiler.nodes.FrameState;
import org.graalvm.compiler.nodes.NodeView;
import org.graalvm.compiler.nodes.PiNode;
import org.graalvm.compiler.nodes.ProxyNode;
import org.graalvm.compiler.nodes.StructuredGraph;
import org.graalvm.compiler.nodes.UnwindNode;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.calc.BinaryNode;
import org.graalvm.compiler.nodes.calc.NegateNode;
import org.graalvm.compiler.nodes.extended.BytecodeExceptionNode;
import org.graalvm.compiler.nodes.extended.BytecodeExceptionNode.BytecodeExceptionKind;
import org.graalvm.compiler.nodes.extended.MembarNode;
import org.graalvm.compiler.nodes.extended.StateSplitProxyNode;
import org.graalvm.compiler.nodes.extended.ValueAnchorNode;
import org.graalvm.compiler.nodes.java.FinalFieldBarrierNode;
import org.graalvm.compiler.nodes.java.MethodCallTargetNode;
import org.graalvm.compiler.nodes.java.StoreIndexedNode;
import org.graalvm.compiler.nodes.type.StampTool;
import org.graalvm.compiler.phases.common.CanonicalizerPhase;
import org.graalvm.compiler.phases.common.DeadCodeEliminationPhase;
import org.graalvm.compiler.phases.common.ExpandLogicPhase;
import org.graalvm.compiler.phases.common.IterativeConditionalEliminationPhase;
import org.graalvm.compiler.phases.tiers.PhaseContext;
import org.graalvm.compiler.virtual.phases.ea.EarlyReadEliminationPhase;

/** A method's graph: parsed, optimised, and reduced to the nodes that an image has. */
final class Body {
    final StructuredGraph graph;
    /** The methods whose code is in the graph. */
    final Set<ResolvedJavaMethod> methods;
    /** The calls whose receiver may be null. */
    final Set<MethodCallTargetNode> uncheckedReceivers = new HashSet<>();
    /** The stores into arrays of references. */
    final Map<Node, ArrayStore> arrayStores = new HashMap<>();

    Body(ResolvedJavaMethod method, boolean isEntry) {
        Inliner inliner = new Inliner();
        graph = Parser.parse(method, inliner);
        methods = inliner.inlined;
        methods.add(method);
        optimise();
        graph.getNodes(MethodCallTargetNode.TYPE).forEach(this::noteReceiver);
        graph.getNodes().filter(StoreIndexedNode.class).forEach(this::noteStore);
        strip();
        Boxing.removeNeedless(graph);
        if (isEntry) {
            InitChecks.addToEntry(graph);
        }
        InitChecks.lower(graph);
        graph.getNodes().forEach(Body::verify);
    }

    private void optimise() {
        PhaseContext context = new PhaseContext(Graal.PROVIDERS);
        CanonicalizerPhase canonicalizer = new CanonicalizerPhase();
        new DeadCodeEliminationPhase().apply(graph);
        canonicalizer.apply(graph, context);
        if (OptionalParts.isOutsideJdk(graph.method())) {
            boolean hasHandlers = methods.stream().anyMatch(method -> method.getExceptionHandlers().length > 0);
            EscapeAnalysis.apply(graph, hasHandlers, context);
        }
        new EarlyReadEliminationPhase(canonicalizer).apply(graph, context);
        new IterativeConditionalEliminationPhase(canonicalizer, false).apply(graph, context);
        canonicalizer.apply(graph, context);
        new ExpandLogicPhase().apply(graph);
    }

    /** Keeps what pis say of a receiver, before they go. */
    private void noteReceiver(MethodCallTargetNode call) {
        if (call.isStatic()) {
            return;
        }
        if (!StampTool.isPointerNonNull(call.receiver())) {
            uncheckedReceivers.add(call);
        }
        ResolvedJavaType declared = call.targetMethod().getDeclaringClass();
        ResolvedJavaType known = StampTool.typeOrNull(call.receiver());
        call.setReferencedType(known != null && declared.isAssignableFrom(known) ? known : declared);
    }

    private void noteStore(StoreIndexedNode store) {
        if (store.elementKind() == JavaKind.Object) {
            arrayStores.put(store, new ArrayStore(store.array(), store.value()));
        }
    }

    /** No rewriting may follow this: Graal's rules count on what it removes. */
    private void strip() {
        for (Node node : graph.getNodes().snapshot()) {
            if (node instanceof FrameState) {
                node.replaceAtUsages(null);
            } else if (node instanceof PiNode) {
                node.replaceAtUsagesAndDelete(((PiNode) node).object());
            } else if (node instanceof ProxyNode) {
                node.replaceAtUsagesAndDelete(((ProxyNode) node).value());
            } else if (node instanceof StateSplitProxyNode) {
                remove((FixedWithNextNode) node, ((StateSplitProxyNode) node).object());
            } else if (node instanceof FinalFieldBarrierNode || node instanceof MembarNode
                    || node instanceof ValueAnchorNode || isCastGuard(node)) {
                remove((FixedWithNextNode) node, AbstractBeginNode.prevBegin((FixedNode) node));
            } else if (node instanceof DeoptimizeNode
                    && ((DeoptimizeNode) node).getReason() == DeoptimizationReason.NullCheckException) {
                throwNullPointer((DeoptimizeNode) node);
            }
        }
        graph.setHasValueProxies(false);
        new DeadCodeEliminationPhase().apply(graph);
    }

    /** Graal guards the receiver of a private interface method, whose type javac has proved. */
    private static boolean isCastGuard(Node node) {
        return node instanceof FixedGuardNode
                && ((FixedGuardNode) node).getReason() == DeoptimizationReason.ClassCastException;
    }

    /** The machine cannot deoptimise, and computes in no fewer than 32 bits. */
    private static void verify(Node node) {
        GraalError.guarantee(!(node instanceof FixedGuardNode || node instanceof DeoptimizeNode),
                "%s deoptimises", node);
        if (node instanceof BinaryNode || node instanceof NegateNode) {
            int bits = PrimitiveStamp.getBits(((ValueNode) node).stamp(NodeView.DEFAULT));
            GraalError.guarantee(bits >= Integer.SIZE, "%s computes in %s bits", node, bits);
        }
    }

    private void remove(FixedWithNextNode node, Node replacement) {
        node.replaceAtUsages(replacement);
        graph.removeFixed(node);
    }

    /** Graal deoptimises where it has proved that a pointer is null. */
    private void throwNullPointer(DeoptimizeNode node) {
        BytecodeExceptionNode exception =
                graph.add(new BytecodeExceptionNode(Graal.META, BytecodeExceptionKind.NULL_POINTER));
        exception.setNodeSourcePosition(node.getNodeSourcePosition());
        exception.setNext(graph.add(new UnwindNode(exception)));
        node.replaceAndDelete(exception);
    }
}
