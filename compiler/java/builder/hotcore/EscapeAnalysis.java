package hotcore;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.graalvm.compiler.debug.DebugContext;
import org.graalvm.compiler.graph.Node;
import org.graalvm.compiler.nodes.CallTargetNode;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.FixedWithNextNode;
import org.graalvm.compiler.nodes.FrameState;
import org.graalvm.compiler.nodes.StructuredGraph;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.cfg.ControlFlowGraph;
import org.graalvm.compiler.nodes.java.AbstractNewObjectNode;
import org.graalvm.compiler.nodes.java.StoreFieldNode;
import org.graalvm.compiler.nodes.java.StoreIndexedNode;
import org.graalvm.compiler.nodes.type.StampTool;
import org.graalvm.compiler.nodes.virtual.AllocatedObjectNode;
import org.graalvm.compiler.nodes.virtual.CommitAllocationNode;
import org.graalvm.compiler.nodes.virtual.VirtualInstanceNode;
import org.graalvm.compiler.nodes.virtual.VirtualObjectNode;
import org.graalvm.compiler.phases.common.CanonicalizerPhase;
import org.graalvm.compiler.phases.common.DeadCodeEliminationPhase;
import org.graalvm.compiler.phases.tiers.PhaseContext;
import org.graalvm.compiler.virtual.phases.ea.PartialEscapePhase;

/**
 * Graal's partial escape analysis, for the classes of which it saves objects.
 *
 * <p>It puts off each allocation to the places where the object escapes. That can copy code, and moves the point at
 * which {@code OutOfMemoryError} is thrown. So it is first tried on a copy of the graph. In a method that has a
 * handler, an allocation must vanish or stay where it is.
 */
final class EscapeAnalysis {
    /** A guess at how often a loop turns. */
    private static final double TURNS = 8;

    private EscapeAnalysis() {}

    static void apply(StructuredGraph graph, boolean hasHandlers, PhaseContext context) {
        Set<ResolvedJavaType> types = graph.getNodes().filter(AbstractNewObjectNode.class).snapshot().stream()
                .filter(EscapeAnalysis::mayVanish).map(StampTool::typeOrNull).collect(Collectors.toSet());
        if (types.isEmpty()) {
            return;
        }
        Map<ResolvedJavaType, Double> before = costs(graph);
        // An object that stays makes those in its fields escape, so the rest are tried again.
        for (boolean isSettled = false; !isSettled && !types.isEmpty();) {
            StructuredGraph trial = (StructuredGraph) graph.copy(DebugContext.DISABLED);
            analyse(trial, types, context);
            Set<ResolvedJavaType> moved = new HashSet<>();
            trial.getNodes().filter(AllocatedObjectNode.class).forEach(it -> moved.add(it.getVirtualObject().type()));
            lower(trial);
            Map<ResolvedJavaType, Double> after = costs(trial);
            isSettled = !types.removeIf(type -> hasHandlers && moved.contains(type)
                    || after.getOrDefault(type, 0d) >= before.get(type));
        }
        if (!types.isEmpty()) {
            analyse(graph, types, context);
            lower(graph);
        }
    }

    private static boolean mayVanish(AbstractNewObjectNode allocation) {
        return ((WholeNodes.Allocation) allocation).fitsRegisters()
                && allocation.usages().filter(CallTargetNode.class).isEmpty();
    }

    private static void analyse(StructuredGraph graph, Set<ResolvedJavaType> types, PhaseContext context) {
        for (AbstractNewObjectNode allocation : graph.getNodes().filter(AbstractNewObjectNode.class)) {
            if (mayVanish(allocation) && types.contains(StampTool.typeOrNull(allocation))) {
                ((WholeNodes.Allocation) allocation).allowRemoval();
            }
        }
        // Graal merges two objects at a phi only in its second round, and if no frame state holds them.
        for (FrameState state : graph.getNodes(FrameState.TYPE)) {
            for (int at = 0; at < state.values().size(); at++) {
                state.values().set(at, null);
            }
        }
        new DeadCodeEliminationPhase().apply(graph);
        new PartialEscapePhase(true, false, new CanonicalizerPhase(), null, Graal.OPTIONS).apply(graph, context);
    }

    /** About how many objects of each class one call makes. */
    private static Map<ResolvedJavaType, Double> costs(StructuredGraph graph) {
        ControlFlowGraph flow = ControlFlowGraph.compute(graph, true, true, false, false);
        Map<ResolvedJavaType, Double> costs = new HashMap<>();
        for (AbstractNewObjectNode allocation : graph.getNodes().filter(AbstractNewObjectNode.class)) {
            costs.merge(StampTool.typeOrNull(allocation), Math.pow(TURNS, flow.blockFor(allocation).getLoopDepth()),
                    Double::sum);
        }
        return costs;
    }

    /** Puts allocations and stores where objects escape. */
    private static void lower(StructuredGraph graph) {
        for (CommitAllocationNode commit : graph.getNodes().filter(CommitAllocationNode.class).snapshot()) {
            Map<Node, ValueNode> made = new HashMap<>();
            for (VirtualObjectNode object : commit.getVirtualObjects()) {
                made.put(object, insert(commit, object, object instanceof VirtualInstanceNode
                        ? new WholeNodes.NewInstance(object.type()) : new WholeNodes.NewArray(
                                object.type().getComponentType(), ConstantNode.forInt(object.entryCount(), graph))));
            }
            int next = 0;
            for (VirtualObjectNode object : commit.getVirtualObjects()) {
                for (int at = 0; at < object.entryCount(); at++) {
                    ValueNode value = commit.getValues().get(next++);
                    if (!value.isConstant() || !value.asConstant().isDefaultForKind()) {
                        insert(commit, object, store(object, made.get(object), at, made.getOrDefault(value, value)));
                    }
                }
            }
            for (AllocatedObjectNode result : commit.usages().filter(AllocatedObjectNode.class).snapshot()) {
                result.replaceAtUsagesAndDelete(made.get(result.getVirtualObject()));
            }
            graph.removeFixed(commit);
        }
    }

    private static FixedWithNextNode store(VirtualObjectNode object, ValueNode made, int at, ValueNode value) {
        return object instanceof VirtualInstanceNode
                ? new StoreFieldNode(made, ((VirtualInstanceNode) object).field(at), value)
                : new StoreIndexedNode(made, ConstantNode.forInt(at, made.graph()), null, null, object.entryKind(at),
                        value);
    }

    private static ValueNode insert(CommitAllocationNode commit, VirtualObjectNode object, FixedWithNextNode node) {
        node.setNodeSourcePosition(object.getNodeSourcePosition());
        commit.graph().addBeforeFixed(commit, commit.graph().add(node));
        return node;
    }
}
