public final class App {
    public static void hello() {
        System.out.println("Hello, world!");
    }
}
