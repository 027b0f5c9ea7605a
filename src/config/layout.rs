//! Everything that the object decoder needs of a VM, each entry declared once.

crate::declarations! {
    /// A build's offsets, sizes and constants. It can be a `const`.
    pub struct Layout {
        /// The size of a pointer.
        word_size = constant "oopSize";

        mark = offset "oopDesc::_mark" as "markOop" | "markWord";
        /// From JDK 27 only a 32-bit VM has a whole pointer there.
        wide_klass = offset "oopDesc::_metadata._klass" | "oopDesc::_compressed_klass" as "Klass*" | "narrowKlass";
        narrow_klass = offset "oopDesc::_metadata._compressed_klass" | "oopDesc::_compressed_klass" as "narrowKlass" | "narrowOop";

        mark_age_shift = constant "markWord::age_shift" | "markOopDesc::age_shift";
        mark_age_bits = constant "markWord::age_bits" | "markOopDesc::age_bits";
        mark_hash_shift = constant "markWord::hash_shift" | "markOopDesc::hash_shift";
        mark_hash_bits = constant "markWord::hash_bits" | "markOopDesc::hash_bits";
        mark_biased_pattern = constant "markWord::biased_lock_pattern" | "markOopDesc::biased_lock_pattern", optional;
        mark_klass_shift = constant "markWord::klass_shift", optional;
        lightweight_locking = constant "LM_LIGHTWEIGHT", optional;
        lock_header = offset "BasicLock::_displaced_header" | "BasicLock::_metadata" as "markOop" | "markWord" | "uintptr_t", optional;
        monitor_header = offset "ObjectMonitor::_header" | "ObjectMonitor::_metadata" as "markOop" | "markWord" | "uintptr_t", optional;

        layout_helper = offset "Klass::_layout_helper" as "jint";
        klass_name = offset "Klass::_name" as "Symbol*";
        klass_super = offset "Klass::_super" as "Klass*";
        klass_subklass = offset "Klass::_subklass" as "Klass*";
        klass_next_sibling = offset "Klass::_next_sibling" as "Klass*";
        java_mirror = offset "Klass::_java_mirror" as "oop" | "OopHandle";
        /// A VM has this type when `Klass::_java_mirror` is one.
        oop_handle_size = size "OopHandle", optional;
        super_check_offset = offset "Klass::_super_check_offset" as "juint";
        primary_supers = offset "Klass::_primary_supers[0]" as "Klass*";
        primary_super_limit = constant "Klass::_primary_super_limit";
        secondary_super_cache = offset "Klass::_secondary_super_cache" as "Klass*";
        secondary_supers = offset "Klass::_secondary_supers" as "Array<Klass*>*";

        helper_element_size_shift = constant "Klass::_lh_log2_element_size_shift";
        helper_element_type_shift = constant "Klass::_lh_element_type_shift";
        helper_header_size_shift = constant "Klass::_lh_header_size_shift";
        helper_array_tag_shift = constant "Klass::_lh_array_tag_shift";

        instance_klass_size = size "InstanceKlass";
        stack_chunk_klass_size = size "InstanceStackChunkKlass", optional;
        constants = offset "InstanceKlass::_constants" as "ConstantPool*";
        fields = offset "InstanceKlass::_fields" as "Array<u2>*", optional;
        java_fields_count = offset "InstanceKlass::_java_fields_count" as "u2", optional;
        field_stream = offset "InstanceKlass::_fieldinfo_stream" as "Array<u1>*", optional;
        field_initialized_bit = constant "FieldInfo::FieldFlags::_ff_initialized", optional;
        field_injected_bit = constant "FieldInfo::FieldFlags::_ff_injected", optional;
        field_generic_bit = constant "FieldInfo::FieldFlags::_ff_generic", optional;
        field_contended_bit = constant "FieldInfo::FieldFlags::_ff_contended", optional;
        misc_flags = offset "InstanceKlass::_misc_flags", optional;
        anonymous_flag = constant "InstanceKlass::_misc_is_anonymous", optional;
        /// The flag's name from JDK 12 to 16, the last two of which have hidden classes too.
        unsafe_anonymous_flag = constant "InstanceKlass::_misc_is_unsafe_anonymous", optional;
        minor_version = offset "InstanceKlass::_minor_version" as "u2", optional;
        /// The type has this name until JDK 10, and so do the VMs that name a lambda by a hash.
        old_flag_size = size "Flag", optional;
        /// Only Graal's own VMs of 2014 and 2015, and hotcore's own klasses, have this slot.
        graal_node_class = offset "InstanceKlass::_graal_node_class" as "oop", optional;
        element_klass = offset "ObjArrayKlass::_element_klass" as "Klass*";

        constant_pool_size = size "ConstantPool";
        constant_pool_length = offset "ConstantPool::_length" as "int";
        constant_pool_holder = offset "ConstantPool::_pool_holder" as "InstanceKlass*";
        symbol_length = offset "Symbol::_length" as "u2" | "unsigned short";
        symbol_body = offset "Symbol::_body";
        vm_symbol_limit = constant "vmSymbols::SID_LIMIT";

        method_const = offset "Method::_constMethod" as "ConstMethod*";
        method_constants = offset "ConstMethod::_constants" as "ConstantPool*";
        method_name_index = offset "ConstMethod::_name_index" as "u2";
        method_signature_index = offset "ConstMethod::_signature_index" as "u2";

        array_length = offset "Array<int>::_length" as "int";
        u1_array_data = offset "Array<u1>::_data";
        u2_array_data = offset "Array<u2>::_data";
        klass_array_data = offset "Array<Klass*>::_data";

        anchor_last_java_sp = offset "JavaFrameAnchor::_last_Java_sp" as "intptr_t*";
        /// Each port keeps its own state in an anchor, and the Zero VM has neither this nor flags.
        anchor_last_java_fp = offset "JavaFrameAnchor::_last_Java_fp" as "intptr_t*", optional;
        anchor_flags = offset "JavaFrameAnchor::_flags" as "int", optional;
    }
}

crate::declarations! {
    /// One run's addresses, values and flags.
    pub struct Statics {
        /// Its first byte is the feature release.
        jdk_version = address "JDK_Version::_current" as "JDK_Version", optional;
        vm_major_version = value "Abstract_VM_Version::_vm_major_version" as "int";
        vm_release = value "Abstract_VM_Version::_s_vm_release" as "const char*";
        vm_description = value "Abstract_VM_Version::_s_internal_vm_info_string" as "const char*", optional;

        use_compressed_oops = flag "UseCompressedOops", required on Sparc | Amd64 | Aarch64 | S390x | Ppc64le;
        use_compressed_klasses = flag "UseCompressedClassPointers", optional;
        use_compact_headers = flag "UseCompactObjectHeaders", optional;
        object_alignment = flag "ObjectAlignmentInBytes", required on Sparc | Amd64 | Aarch64 | S390x | Ppc64le;
        locking_mode = flag "LockingMode", optional;
        use_monitor_table = flag "UseObjectMonitorTable", optional;
        use_z = flag "UseZGC", optional;
        flatten_fields = flag "UseFieldFlattening", optional;
        flatten_arrays = flag "UseArrayFlattening", optional;

        oop_base = value "CompressedOops::_base" | "CompressedOops::_narrow_oop._base" | "Universe::_narrow_oop._base" as "address";
        oop_shift = value "CompressedOops::_shift" | "CompressedOops::_narrow_oop._shift" | "Universe::_narrow_oop._shift" as "int";
        klass_base = value "CompressedKlassPointers::_base" | "CompressedKlassPointers::_narrow_klass._base" | "Universe::_narrow_klass._base" as "address";
        klass_shift = value "CompressedKlassPointers::_shift" | "CompressedKlassPointers::_narrow_klass._shift" | "Universe::_narrow_klass._shift" as "int";

        class_klass = value "vmClasses::_klasses[static_cast<int>(vmClassID::Class_klass_knum)]" | "SystemDictionary::_well_known_klasses[SystemDictionary::Class_klass_knum]" as "InstanceKlass*" | "Klass*";
        mirror_klass_offset = value "java_lang_Class::_klass_offset" as "int";
        mirror_array_klass_offset = value "java_lang_Class::_array_klass_offset" as "int";
        mirror_size_offset = value "java_lang_Class::_oop_size_offset" as "int";
        vm_symbols = address "Symbol::_vm_symbols[0]" | "vmSymbols::_symbols[0]" as "Symbol*";
    }
}

impl Layout {
    /// Whether this is the layout of hotcore's own klasses. Graal's old VMs have the slot too, but
    /// they predate `OopHandle`.
    #[inline(always)]
    pub(crate) const fn has_own_klasses(&self) -> bool {
        self.graal_node_class().is_ok() && self.oop_handle_size().is_ok()
    }
}
