/** Keeps a singly linked list of as many nodes as the argument says. Prints READY, and ends with its input. */
public class Chained {
    static Chained first;
    Chained next;

    public static void main(String[] args) throws Exception {
        for (int left = Integer.parseInt(args[0]); left > 0; left--) {
            Chained node = new Chained();
            node.next = first;
            first = node;
        }
        System.gc();
        System.out.println("READY");
        System.in.read();
    }
}
