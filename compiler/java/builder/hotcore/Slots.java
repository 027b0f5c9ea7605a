package hotcore;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.graalvm.compiler.nodes.AbstractEndNode;
import org.graalvm.compiler.nodes.ParameterNode;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.ValuePhiNode;

/** Gives each value a slot of its kind. A phi shares with its inputs where it can, which saves moves. */
final class Slots {
    private final Liveness liveness;
    private final List<Byte> kinds = new ArrayList<>();
    /** For each slot, the values in it. */
    private final List<BitSet> occupants = new ArrayList<>();
    /** For each value, the values that will share its slot. */
    private final List<BitSet> groups = new ArrayList<>();
    private final int[] slots;

    Slots(Schedule schedule, byte[] parameters) {
        liveness = new Liveness(schedule);
        slots = new int[liveness.values.size()];
        Arrays.fill(slots, -1);
        for (int value = 0; value < slots.length; value++) {
            groups.add(new BitSet());
            groups.get(value).set(value);
        }
        schedule.blocks.stream().filter(block -> block.getEndNode() instanceof AbstractEndNode)
                .sorted(Comparator.comparingInt(schedule::depth).reversed())
                .forEach(block -> coalesce((AbstractEndNode) block.getEndNode()));
        for (byte kind : parameters) {
            addSlot(kind);
        }
        for (ValueNode value : liveness.values) {
            if (value instanceof ParameterNode) {
                assign(liveness.index(value), ((ParameterNode) value).index());
            }
        }
        for (int value = 0; value < slots.length; value++) {
            if (slots[value] < 0) {
                assign(value, freeSlot(value));
            }
        }
    }

    /** A node's slot, or -1. */
    int of(ValueNode node) {
        int value = liveness.index(node);
        return value < 0 ? -1 : slots[value];
    }

    byte[] kinds() {
        byte[] all = new byte[kinds.size()];
        for (int slot = 0; slot < all.length; slot++) {
            all[slot] = kinds.get(slot);
        }
        return all;
    }

    /** The Object slots that a collection at this node must keep. */
    int[] live(ValueNode node) {
        return liveness.across(node).stream().map(value -> slots[value])
                .filter(slot -> kinds.get(slot) == Kinds.OBJECT).sorted().toArray();
    }

    private void coalesce(AbstractEndNode end) {
        for (ValuePhiNode phi : end.merge().valuePhis()) {
            int input = liveness.index(phi.valueAt(end));
            BitSet group = groups.get(liveness.index(phi));
            if (input >= 0 && !conflicts(input).intersects(group)) {
                group.or(groups.get(input));
                group.stream().forEach(member -> groups.set(member, group));
            }
        }
    }

    /** The values that conflict with any of this one's group. */
    private BitSet conflicts(int value) {
        BitSet all = new BitSet();
        groups.get(value).stream().forEach(member -> all.or(liveness.conflicts.get(member)));
        return all;
    }

    private int freeSlot(int value) {
        byte kind = Kinds.of(liveness.values.get(value));
        BitSet conflicts = conflicts(value);
        return IntStream.range(0, kinds.size())
                .filter(slot -> kinds.get(slot) == kind && !occupants.get(slot).intersects(conflicts))
                .findFirst().orElseGet(() -> addSlot(kind));
    }

    private int addSlot(byte kind) {
        kinds.add(kind);
        occupants.add(new BitSet());
        return kinds.size() - 1;
    }

    private void assign(int value, int slot) {
        occupants.get(slot).or(groups.get(value));
        groups.get(value).stream().forEach(member -> slots[member] = slot);
    }
}
