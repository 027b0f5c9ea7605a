package hotcore;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import jdk.vm.ci.meta.ResolvedJavaField;
import org.graalvm.compiler.graph.Edges;
import org.graalvm.compiler.graph.Node;
import org.graalvm.compiler.graph.Position;
import org.graalvm.compiler.nodes.AbstractEndNode;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.Invoke;
import org.graalvm.compiler.nodes.LogicConstantNode;
import org.graalvm.compiler.nodes.PhiNode;
import org.graalvm.compiler.nodes.UnwindNode;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.calc.FloatLessThanNode;
import org.graalvm.compiler.nodes.calc.IntegerConvertNode;
import org.graalvm.compiler.nodes.calc.IntegerDivRemNode;
import org.graalvm.compiler.nodes.cfg.Block;
import org.graalvm.compiler.nodes.extended.BytecodeExceptionNode;
import org.graalvm.compiler.nodes.extended.IntegerSwitchNode;
import org.graalvm.compiler.nodes.java.AbstractNewObjectNode;
import org.graalvm.compiler.nodes.java.AccessFieldNode;
import org.graalvm.compiler.nodes.java.AccessIndexedNode;
import org.graalvm.compiler.nodes.java.ArrayLengthNode;
import org.graalvm.compiler.nodes.java.InstanceOfNode;
import org.graalvm.compiler.nodes.java.MethodCallTargetNode;
import org.graalvm.compiler.nodes.java.NewArrayNode;
import org.graalvm.compiler.nodes.java.NewInstanceNode;

/** Describes one graph with the nodes, edges and data that docs/images.md lists. */
final class GraphExporter {
    private static final Set<String> INPUTS = Set.of("x", "y", "value", "condition", "trueValue", "falseValue",
            "result", "exception", "callTarget", "object", "array", "index", "length");
    private static final Set<String> SUCCESSORS = Set.of("next", "trueSuccessor", "falseSuccessor", "exceptionEdge");

    private final Exporter exporter;
    private final Body body;
    private final Slots slots;
    private final Map<Node, Record> records = new LinkedHashMap<>();

    GraphExporter(Exporter exporter, Body body) {
        this.exporter = exporter;
        this.body = body;
        Schedule schedule = new Schedule(body.graph);
        slots = new Slots(schedule, Kinds.parameters(body.graph.method()));
        for (Block block : schedule.blocks) {
            for (ValueNode node : schedule.nodes(block)) {
                Class<?> type = node.getClass();
                boolean isOurs = type.getEnclosingClass() == WholeNodes.class;
                records.put(node, new Record((isOurs ? type.getSuperclass() : type).getName()));
            }
        }
    }

    /** Sets a method's {@code slots} and {@code graph}. */
    void addTo(Record method, String name) {
        records.forEach((node, record) -> {
            ValueNode value = (ValueNode) node;
            record.data("kind", "B", Kinds.of(value)).data("slot", "I", slots.of(value));
            addEdges(node, record);
            addControl(node, record);
            addOperation(node, record);
            addSafepoint(value, record);
            if (body.arrayStores.containsKey(node)) {
                exporter.addCheck(body.arrayStores.get(node), record);
            }
        });
        method.data("slots", "[B", slots.kinds())
                .data("graph", Record.GRAPH, Record.graph(name, new ArrayList<>(records.values())));
    }

    private List<Record> all(Iterable<? extends Node> nodes) {
        List<Record> list = new ArrayList<>();
        nodes.forEach(node -> list.add(records.get(node)));
        return list;
    }

    private void addEdges(Node node, Record record) {
        Edges inputs = node.getNodeClass().getInputEdges();
        for (int at = 0; at < inputs.getDirectCount(); at++) {
            if (INPUTS.contains(inputs.getName(at))) {
                record.input(inputs.getName(at), records.get(Edges.getNode(node, inputs.getOffsets(), at)));
            }
        }
        for (Position edge : node.successorPositions()) {
            if (SUCCESSORS.contains(edge.getName())) {
                record.successor(edge.getName(), records.get(edge.get(node)));
            }
        }
    }

    private void addControl(Node node, Record record) {
        if (node instanceof AbstractEndNode) {
            AbstractEndNode end = (AbstractEndNode) node;
            record.data("merge", Record.NODE, records.get(end.merge()))
                    .data("index", "I", end.merge().phiPredecessorIndex(end));
        } else if (node instanceof PhiNode) {
            record.inputs("values", all(((PhiNode) node).values()));
        } else if (node instanceof IntegerSwitchNode) {
            IntegerSwitchNode choice = (IntegerSwitchNode) node;
            int keys = choice.keyCount();
            record.successors("successors", all(choice.successors()))
                    .data("keys", "[I", IntStream.range(0, keys).map(key -> choice.keyAt(key).asInt()).toArray())
                    .data("keySuccessors", "[I",
                            IntStream.rangeClosed(0, keys).map(choice::keySuccessorIndex).toArray());
        } else if (node instanceof MethodCallTargetNode) {
            MethodCallTargetNode call = (MethodCallTargetNode) node;
            exporter.addTarget(call, record);
            record.inputs("arguments", all(call.arguments()))
                    .data("checksReceiver", "Z", body.uncheckedReceivers.contains(call));
        } else if (node instanceof BytecodeExceptionNode) {
            BytecodeExceptionNode exception = (BytecodeExceptionNode) node;
            record.inputs("arguments", all(exception.getArguments()))
                    .data("exception", "I", exception.getExceptionKind().ordinal());
        }
    }

    private static void addOperation(Node node, Record record) {
        if (node instanceof ConstantNode) {
            record.data("bits", "J", Kinds.bits((ConstantNode) node))
                    .data("object", "Ljava/lang/Object;", Graal.object((ConstantNode) node));
        } else if (node instanceof IntegerConvertNode<?, ?>) {
            IntegerConvertNode<?, ?> convert = (IntegerConvertNode<?, ?>) node;
            record.data("inputBits", "I", convert.getInputBits()).data("resultBits", "I", convert.getResultBits());
        } else if (node instanceof FloatLessThanNode) {
            record.data("unorderedIsTrue", "Z", ((FloatLessThanNode) node).unorderedIsTrue());
        } else if (node instanceof LogicConstantNode) {
            record.data("holds", "Z", ((LogicConstantNode) node).getValue());
        } else if (node instanceof InstanceOfNode) {
            InstanceOfNode test = (InstanceOfNode) node;
            record.data("type", Exporter.CLASS, Graal.mirror(test.type().getType()))
                    .data("allowsNull", "Z", test.allowsNull()).data("isExact", "Z", test.type().isExact());
        } else if (node instanceof AccessFieldNode) {
            ResolvedJavaField field = ((AccessFieldNode) node).field();
            record.data("holder", Exporter.CLASS, Graal.mirror(field.getDeclaringClass()))
                    .data("field", Exporter.STRING, field.getName());
        } else if (node instanceof AccessIndexedNode) {
            record.data("element", "B", ((AccessIndexedNode) node).elementKind().getBasicType());
        } else if (node instanceof NewInstanceNode) {
            record.data("type", Exporter.CLASS, Graal.mirror(((NewInstanceNode) node).instanceClass()));
        } else if (node instanceof NewArrayNode) {
            record.data("type", Exporter.CLASS, Graal.mirror(((NewArrayNode) node).elementType().getArrayClass()));
        }
    }

    /** Adds what a node needs if it can throw, or collect. */
    private void addSafepoint(ValueNode node, Record record) {
        boolean collects = node instanceof Invoke || node instanceof BytecodeExceptionNode
                || node instanceof AbstractNewObjectNode;
        if (collects) {
            record.data("live", "[I", slots.live(node));
        }
        if (collects || node instanceof UnwindNode || node instanceof IntegerDivRemNode
                || node instanceof AccessFieldNode || node instanceof AccessIndexedNode
                || node instanceof ArrayLengthNode) {
            record.data("position", Exporter.POSITION, exporter.position(node.getNodeSourcePosition()));
        }
    }
}
