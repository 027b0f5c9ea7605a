package hotcore;

import java.util.ArrayList;
import java.util.List;

/**
 * A description object, node or graph of an image: a class name and named fields.
 *
 * <p>A class has every field that any of its records has; a record that lacks one holds zero or
 * null there. Each field is set once, and a list may be filled until the dump is written.
 */
final class Record {
    /** The descriptor of a data field that holds a node. */
    static final String NODE = "Lorg/graalvm/compiler/graph/Node;";
    /** The descriptor of a data field that holds a graph. */
    static final String GRAPH = "Lorg/graalvm/compiler/graph/Graph;";

    /** What a field is to its record. The dump holds the ordinal. */
    enum Role { DATA, INPUT, INPUTS, SUCCESSOR, SUCCESSORS }

    /** One field and its value. */
    static final class Member {
        final String name;
        final Role role;
        final String descriptor;
        /** The dump replaces it with the object that stands for it. */
        Object value;

        Member(String name, Role role, String descriptor, Object value) {
            this.name = name;
            this.role = role;
            this.descriptor = descriptor;
            this.value = value;
        }
    }

    /** The class's name, or a graph's own. */
    final String name;
    /** A graph's nodes, or null if this is no graph. */
    final List<Record> nodes;
    final List<Member> members = new ArrayList<>(6);

    /** These three are the dump's. */
    boolean isGathered;
    boolean isNode;
    int reference;

    /** An object of a class such as {@code hotcore.Method}. It is a node if a graph lists it. */
    Record(String className) {
        this(className, null);
    }

    private Record(String name, List<Record> nodes) {
        this.name = name;
        this.nodes = nodes;
    }

    /** A graph. Each node's id is its place in the list, and it belongs to this graph alone. */
    static Record graph(String name, List<Record> nodes) {
        return new Record(name, nodes);
    }

    Record input(String field, Record node) {
        return set(field, Role.INPUT, NODE, node);
    }

    Record inputs(String field, List<Record> list) {
        return set(field, Role.INPUTS, NODE, list);
    }

    Record successor(String field, Record node) {
        return set(field, Role.SUCCESSOR, NODE, node);
    }

    Record successors(String field, List<Record> list) {
        return set(field, Role.SUCCESSORS, NODE, list);
    }

    /**
     * Sets a field that is no edge, such as {@code data("methods", "[Lhotcore/Method;", list)}.
     *
     * @param value null, a boxed primitive of any width, a String, a Class, a primitive array, a
     *     Record, an object of the program's heap, or an array or collection of references
     */
    Record data(String field, String descriptor, Object value) {
        return set(field, Role.DATA, descriptor, value);
    }

    /** Null if the field is not set. */
    Object get(String field) {
        for (Member member : members) {
            if (member.name.equals(field)) {
                return member.value;
            }
        }
        return null;
    }

    private Record set(String field, Role role, String descriptor, Object value) {
        members.add(new Member(field, role, descriptor, value));
        return this;
    }
}
