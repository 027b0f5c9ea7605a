package hotcore;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.graalvm.compiler.graph.Node;
import org.graalvm.compiler.nodes.AbstractBeginNode;
import org.graalvm.compiler.nodes.AbstractMergeNode;
import org.graalvm.compiler.nodes.FixedNode;
import org.graalvm.compiler.nodes.LoopEndNode;
import org.graalvm.compiler.nodes.ParameterNode;
import org.graalvm.compiler.nodes.PhiNode;
import org.graalvm.compiler.nodes.ReturnNode;
import org.graalvm.compiler.nodes.StartNode;
import org.graalvm.compiler.nodes.StructuredGraph;
import org.graalvm.compiler.nodes.StructuredGraph.ScheduleResult;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.cfg.Block;
import org.graalvm.compiler.phases.schedule.SchedulePhase;
import org.graalvm.compiler.phases.schedule.SchedulePhase.SchedulingStrategy;

/**
 * Graal's schedule of a graph, with the blocks in an order that suits an interpreter: a loop's
 * body is contiguous, its exit comes next, and paths that can only throw come last.
 */
final class Schedule {
    final List<Block> blocks = new ArrayList<>();

    private final Map<Block, List<ValueNode>> nodes = new HashMap<>();
    /** For each loop's header, the blocks from which it can be reached again. */
    private final Map<Block, Set<Block>> loops = new HashMap<>();
    private final Set<Block> warm = new HashSet<>();

    Schedule(StructuredGraph graph) {
        new SchedulePhase(SchedulingStrategy.LATEST_OUT_OF_LOOPS, true).apply(graph);
        ScheduleResult result = graph.getLastSchedule();
        Block[] all = result.getCFG().getBlocks();
        for (Block block : all) {
            nodes.put(block, arrange(block.getBeginNode(), result.nodesFor(block)));
            FixedNode end = block.getEndNode();
            if (end instanceof LoopEndNode) {
                Block header = block.getFirstSuccessor();
                addWithPredecessors(block, loops.computeIfAbsent(header, key -> new HashSet<>(Set.of(header))));
            }
            if (end instanceof LoopEndNode || end instanceof ReturnNode) {
                addWithPredecessors(block, warm);
            }
        }
        if (warm.contains(all[0])) {
            place(new ArrayList<>(List.of(all[0])), warm);
        }
        Arrays.stream(all).filter(block -> !warm.contains(block)).forEach(blocks::add);
    }

    List<ValueNode> nodes(Block block) {
        return nodes.get(block);
    }

    /** How many loops a block is in. */
    int depth(Block block) {
        return (int) loops.values().stream().filter(loop -> loop.contains(block)).count();
    }

    /** The block's begin, then its phis or the parameters, then the rest. */
    private static List<ValueNode> arrange(AbstractBeginNode begin, List<Node> scheduled) {
        Set<ValueNode> arranged = new LinkedHashSet<>(List.of(begin));
        if (begin instanceof StartNode) {
            begin.graph().getNodes(ParameterNode.TYPE).forEach(arranged::add);
        } else if (begin instanceof AbstractMergeNode) {
            ((AbstractMergeNode) begin).valuePhis().forEach(arranged::add);
        }
        for (Node node : scheduled) {
            if (node instanceof ValueNode && !(node instanceof PhiNode) && !(node instanceof ParameterNode)) {
                arranged.add((ValueNode) node);
            }
        }
        return new ArrayList<>(arranged);
    }

    private static void addWithPredecessors(Block last, Set<Block> set) {
        Deque<Block> work = new ArrayDeque<>(List.of(last));
        while (!work.isEmpty()) {
            Block block = work.pop();
            if (set.add(block)) {
                work.addAll(List.of(block.getPredecessors()));
            }
        }
    }

    /** Places a region's blocks, each after its predecessors. The last of {@code ready} goes first. */
    private void place(List<Block> ready, Set<Block> region) {
        for (int at = ready.size() - 1; at >= 0; at--) {
            Block block = ready.get(at);
            if (!region.contains(block)) {
                continue;
            }
            ready.remove(at);
            Set<Block> loop = loops.get(block);
            if (loop != null && loop != region) {
                List<Block> exits = new ArrayList<>(List.of(block));
                place(exits, loop);
                Collections.reverse(exits);
                ready.addAll(exits);
            } else {
                blocks.add(block);
                release(block, ready);
            }
            at = ready.size();
        }
    }

    private void release(Block block, List<Block> ready) {
        if (block.getEndNode() instanceof LoopEndNode) {
            return;
        }
        Block[] successors = block.getSuccessors();
        for (int at = successors.length - 1; at >= 0; at--) {
            if (Arrays.stream(successors[at].getPredecessors())
                    .allMatch(before -> before.getEndNode() instanceof LoopEndNode || blocks.contains(before))) {
                ready.add(successors[at]);
            }
        }
    }
}
