package hotcore;

import java.util.Map;
import java.util.ResourceBundle;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import sun.util.resources.TimeZoneNamesBundle;

/** A copy of one of the JDK's bundles of any kind. It stays in the image, and takes no room on the heap. */
final class LocaleBundle extends TimeZoneNamesBundle {
    private final String[] keys;
    private final Object[] values;
    private final boolean namesZones;

    /** Only the build's JVM runs this. */
    LocaleBundle(ResourceBundle original, LocaleBundle copiedParent) {
        // This makes the original fill its map.
        original.keySet();
        Map<?, ?> map = (Map<?, ?>) JdkData.field(original, "lookup");
        // The order of zones decides between those of one name. That of a concurrent map depends on its history.
        Map<?, ?> ordered = map instanceof ConcurrentHashMap ? new TreeMap<>(map) : map;
        keys = ordered.keySet().toArray(new String[0]);
        values = ordered.values().toArray();
        namesZones = original instanceof TimeZoneNamesBundle;
        parent = copiedParent;
    }

    @Override
    public boolean containsKey(String key) {
        return indexOf(key) >= 0 || parent != null && parent.containsKey(key);
    }

    /** The names of a zone are given after its own. */
    @Override
    public Object handleGetObject(String key) {
        int index = indexOf(key);
        Object value = index < 0 ? null : values[index];
        if (!namesZones || !(value instanceof String[])) {
            return value;
        }
        String[] names = new String[((String[]) value).length + 1];
        names[0] = key;
        System.arraycopy(value, 0, names, 1, names.length - 1);
        return names;
    }

    @Override
    protected Object[][] getContents() {
        Object[][] pairs = new Object[keys.length][];
        for (int at = 0; at < keys.length; at++) {
            pairs[at] = new Object[] {keys[at], values[at]};
        }
        return pairs;
    }

    private int indexOf(String key) {
        int hash = key.hashCode();
        for (int at = 0; at < keys.length; at++) {
            if (keys[at].hashCode() == hash && keys[at].equals(key)) {
                return at;
            }
        }
        return -1;
    }
}
