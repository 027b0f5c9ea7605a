/** Static and instance fields of every type, some of them shadowed. */
public class Fields {
    private static class Base {
        static int shared = 1;
        byte small = -2;
        long wide = 1L << 40;
        int same = 3;
        Object link = "base";
    }

    private static final class Derived extends Base {
        static long shared = -4;
        static float ratio = 0.25f;
        static double precise = -1e100;
        static Base built = new Derived();
        short same = 5;
        float single = 1.5f;
        double real = -2.25;
        char letter = '\u20ac';
        String link = "derived";
    }

    private static void change(Derived it) {
        Base base = it;
        it.same += 10;
        base.same -= 10;
        it.wide += it.small--;
        Derived.shared *= ++Base.shared;
        Show.values(it.same, base.same, it.wide, it.small, it.letter, Base.shared, Derived.shared);
        Show.doubles(it.single *= Derived.ratio++, it.real += Derived.precise /= 1e99);
        System.out.println(it.link + base.link);
    }

    /** Only the first keeps the value that its initialiser gives it. */
    private static class Settings {
        static int[] fixed = {1, 2};
        static int inherited = 3;
        private static int nested = 4;
    }

    private static class MoreSettings extends Settings {
        static int changed = inherited = 5;
    }

    private static void settings() {
        Show.values(Settings.fixed[1]++, Settings.inherited, Settings.nested++);
        Show.values(MoreSettings.changed, Settings.fixed[1], Settings.inherited, Settings.nested);
    }

    public static void main(String[] args) {
        settings();
        change(Opaque.ref(new Derived()));
        change((Derived) Derived.built);
        change((Derived) Derived.built);
    }
}
