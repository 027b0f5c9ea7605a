package hotcore;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.graalvm.compiler.graph.Node;
import org.graalvm.compiler.graph.Position;
import org.graalvm.compiler.nodeinfo.InputType;
import org.graalvm.compiler.nodes.AbstractEndNode;
import org.graalvm.compiler.nodes.CallTargetNode;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.FixedNode;
import org.graalvm.compiler.nodes.LogicNode;
import org.graalvm.compiler.nodes.ParameterNode;
import org.graalvm.compiler.nodes.PhiNode;
import org.graalvm.compiler.nodes.ReturnNode;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.calc.AddNode;
import org.graalvm.compiler.nodes.calc.AndNode;
import org.graalvm.compiler.nodes.calc.BinaryNode;
import org.graalvm.compiler.nodes.calc.IntegerEqualsNode;
import org.graalvm.compiler.nodes.calc.IntegerLessThanNode;
import org.graalvm.compiler.nodes.calc.MulNode;
import org.graalvm.compiler.nodes.calc.ShiftNode;
import org.graalvm.compiler.nodes.calc.SubNode;
import org.graalvm.compiler.nodes.cfg.Block;
import org.graalvm.compiler.nodes.extended.BytecodeExceptionNode;

/** Which values of a scheduled graph need a slot, and which of them are needed at the same time. */
final class Liveness {
    /** The values that need a slot. Sets of values hold indexes into this. */
    final List<ValueNode> values = new ArrayList<>();
    /** For each value, those that cannot share its slot. */
    final List<BitSet> conflicts = new ArrayList<>();

    private final Schedule schedule;
    private final Map<ValueNode, Integer> indexes = new HashMap<>();
    private final Map<Block, BitSet> liveIn = new HashMap<>();
    private final Map<ValueNode, BitSet> liveAcross = new HashMap<>();

    Liveness(Schedule schedule) {
        this.schedule = schedule;
        for (Block block : schedule.blocks) {
            liveIn.put(block, new BitSet());
            boolean isInLoop = schedule.depth(block) > 0;
            for (ValueNode node : schedule.nodes(block)) {
                if (node instanceof ParameterNode || node instanceof PhiNode) {
                    number(node);
                }
                forEachUse(node, (user, value) -> {
                    if (!value.isConstant() || isInLoop && !isImmediate(user, (ConstantNode) value)) {
                        number(value);
                    }
                });
            }
        }
        for (boolean changed = true; changed;) {
            changed = false;
            for (int at = schedule.blocks.size() - 1; at >= 0; at--) {
                Block block = schedule.blocks.get(at);
                BitSet live = walk(block);
                changed |= !live.equals(liveIn.put(block, live));
            }
        }
        for (int value = 0; value < values.size(); value++) {
            int self = value;
            conflicts.get(value).stream().forEach(other -> conflicts.get(other).set(self));
        }
    }

    /** A value's index, or -1 if it needs no slot. */
    int index(ValueNode node) {
        return indexes.getOrDefault(node, -1);
    }

    /** The values that are needed after a fixed node, less its own. */
    BitSet across(ValueNode node) {
        return liveAcross.get(node);
    }

    private void number(ValueNode value) {
        if (indexes.putIfAbsent(value, values.size()) == null) {
            values.add(value);
            conflicts.add(new BitSet());
        }
    }

    /** Goes backwards through a block, and returns what is live before it. */
    private BitSet walk(Block block) {
        BitSet live = new BitSet();
        for (Block successor : block.getSuccessors()) {
            live.or(liveIn.get(successor));
        }
        List<ValueNode> nodes = schedule.nodes(block);
        for (int at = nodes.size() - 1; at >= 0; at--) {
            ValueNode node = nodes.get(at);
            int index = index(node);
            if (index >= 0) {
                live.clear(index);
                conflicts.get(index).or(live);
            }
            if (node instanceof FixedNode) {
                liveAcross.put(node, (BitSet) live.clone());
            }
            forEachUse(node, (user, value) -> {
                if (index(value) >= 0) {
                    live.set(index(value));
                }
            });
        }
        return live;
    }

    /** Gives each value that is read when {@code node} runs, with the node that has it as an input. */
    private static void forEachUse(ValueNode node, BiConsumer<ValueNode, ValueNode> action) {
        if (node instanceof AbstractEndNode) {
            AbstractEndNode end = (AbstractEndNode) node;
            end.merge().valuePhis().forEach(phi -> action.accept(phi, phi.valueAt(end)));
        } else if (!(node instanceof PhiNode) && !isEvaluatedByUser(node)) {
            forEachInput(node, action);
        }
    }

    private static void forEachInput(ValueNode user, BiConsumer<ValueNode, ValueNode> action) {
        for (Position edge : user.inputPositions()) {
            Node input = edge.get(user);
            if (isEvaluatedByUser(input)) {
                forEachInput((ValueNode) input, action);
            } else if (input != null && edge.getInputType() == InputType.Value) {
                action.accept(user, (ValueNode) input);
            }
        }
    }

    private static boolean isEvaluatedByUser(Node node) {
        return node instanceof LogicNode || node instanceof CallTargetNode;
    }

    /** Whether this use costs no more when the constant has no slot. */
    private static boolean isImmediate(ValueNode user, ConstantNode constant) {
        if (user instanceof PhiNode || user instanceof CallTargetNode || user instanceof ReturnNode
                || user instanceof BytecodeExceptionNode) {
            return true;
        }
        if (!constant.getStackKind().isNumericInteger() || Kinds.bits(constant) != (short) Kinds.bits(constant)) {
            return false;
        }
        boolean takesY = user instanceof AddNode || user instanceof SubNode || user instanceof AndNode
                || user instanceof MulNode || user instanceof ShiftNode<?>;
        return takesY ? ((BinaryNode) user).getX() != constant
                : user instanceof IntegerEqualsNode || user instanceof IntegerLessThanNode;
    }
}
