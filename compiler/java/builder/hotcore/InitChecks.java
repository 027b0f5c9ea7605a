package hotcore;

import java.util.ArrayList;
import java.util.List;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.core.common.cfg.AbstractControlFlowGraph;
import org.graalvm.compiler.core.common.type.StampFactory;
import org.graalvm.compiler.core.common.type.StampPair;
import org.graalvm.compiler.nodes.AbstractBeginNode;
import org.graalvm.compiler.nodes.BeginNode;
import org.graalvm.compiler.nodes.CallTargetNode.InvokeKind;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.EndNode;
import org.graalvm.compiler.nodes.FixedNode;
import org.graalvm.compiler.nodes.FixedWithNextNode;
import org.graalvm.compiler.nodes.IfNode;
import org.graalvm.compiler.nodes.Invoke;
import org.graalvm.compiler.nodes.InvokeNode;
import org.graalvm.compiler.nodes.LogicNode;
import org.graalvm.compiler.nodes.MergeNode;
import org.graalvm.compiler.nodes.StructuredGraph;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.calc.IntegerEqualsNode;
import org.graalvm.compiler.nodes.cfg.Block;
import org.graalvm.compiler.nodes.cfg.ControlFlowGraph;
import org.graalvm.compiler.nodes.java.LoadFieldNode;
import org.graalvm.compiler.nodes.java.MethodCallTargetNode;
import org.graalvm.compiler.nodes.util.GraphUtil;

/** The calls that initialise a class on the target. Those that an earlier one covers go, and the rest get a test. */
final class InitChecks {
    static final ResolvedJavaMethod INITIALISE = Graal.method(ClassState.class, "initialise");

    private static final ImageField IS_USABLE = ImageField.named(ClassState.class, "isUsable");
    private static final double RARELY = 0.001;

    private InitChecks() {}

    /** Rust calls an entry without initialising its class. */
    static void addToEntry(StructuredGraph graph) {
        Class<?> holder = Graal.holder(graph.method());
        if (!Initialisers.isDone(holder)) {
            ValueNode[] state = {Graal.constant(Initialisers.stateOf(holder), graph)};
            MethodCallTargetNode call = graph.add(new MethodCallTargetNode(InvokeKind.Static, INITIALISE, state,
                    StampPair.createSingle(StampFactory.forVoid()), null));
            graph.addAfterFixed(graph.start(), graph.add(new InvokeNode(call, 0)));
        }
    }

    /** The graph must have lost its frame states. */
    static void lower(StructuredGraph graph) {
        if (graph.getNodes(MethodCallTargetNode.TYPE).filter(call -> isCheck((MethodCallTargetNode) call)).isEmpty()) {
            return;
        }
        ControlFlowGraph flow = ControlFlowGraph.compute(graph, true, false, true, false);
        List<Invoke> needed = new ArrayList<>();
        List<InvokeNode> covered = new ArrayList<>();
        for (Block block : flow.reversePostOrder()) {
            for (FixedNode node : block.getNodes()) {
                if (node instanceof Invoke && isCheck((MethodCallTargetNode) ((Invoke) node).callTarget())) {
                    boolean isCovered = node instanceof InvokeNode && needed.stream().anyMatch(earlier ->
                            state(earlier) == state((Invoke) node)
                                    && AbstractControlFlowGraph.dominates(flow.blockFor(earlier.next()), block));
                    if (isCovered) {
                        covered.add((InvokeNode) node);
                    } else {
                        needed.add((Invoke) node);
                    }
                }
            }
        }
        covered.forEach(GraphUtil::removeFixedWithUnusedInputs);
        needed.forEach(check -> guard(graph, check));
    }

    private static boolean isCheck(MethodCallTargetNode call) {
        return call.targetMethod().equals(INITIALISE) && call.arguments().first().isConstant();
    }

    private static ValueNode state(Invoke check) {
        return check.callTarget().arguments().first();
    }

    private static void guard(StructuredGraph graph, Invoke check) {
        FixedWithNextNode before = (FixedWithNextNode) check.predecessor();
        FixedWithNextNode last = check instanceof InvokeNode ? (InvokeNode) check : (AbstractBeginNode) check.next();
        FixedNode after = last.next();
        EndNode called = graph.add(new EndNode());
        EndNode skipped = graph.add(new EndNode());
        MergeNode merge = graph.add(new MergeNode());
        last.setNext(called);
        merge.addForwardEnd(skipped);
        merge.addForwardEnd(called);
        merge.setNext(after);

        LoadFieldNode isUsable = graph.add(LoadFieldNode.create(null, state(check), IS_USABLE));
        LogicNode isNeeded = graph.unique(new IntegerEqualsNode(isUsable, ConstantNode.forInt(0, graph)));
        before.setNext(isUsable);
        isUsable.setNext(graph.add(
                new IfNode(isNeeded, BeginNode.begin(check.asNode()), BeginNode.begin(skipped), RARELY)));
    }
}
