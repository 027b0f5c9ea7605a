//! Everything that stacks, locks and roots need of a VM, each entry declared once.

use crate::config::tables::FRAMES;
use crate::config::{Arch, ConstTable};

crate::declarations! {
    /// Where a VM keeps its machine code, and what it records about that.
    pub(super) struct CodeConfig {
        interpreter = value "AbstractInterpreter::_code";
        stub_buffer = offset "StubQueue::_stub_buffer";
        stub_limit = offset "StubQueue::_buffer_limit";
        call_stub_return = value "StubRoutines::_call_stub_return_address", optional;

        only_heap = value "CodeCache::_heap", optional;
        heaps = value "CodeCache::_heaps", optional;
        heap_memory = offset "CodeHeap::_memory";
        heap_segment_map = offset "CodeHeap::_segmap";
        heap_segment_shift = offset "CodeHeap::_log2_segment_size";
        space_low = offset "VirtualSpace::_low";
        space_high = offset "VirtualSpace::_high";
        block_size = size "HeapBlock";
        block_is_used = offset "HeapBlock::Header::_used";

        blob_name = offset "CodeBlob::_name";
        blob_size = offset "CodeBlob::_size";
        blob_header_size = offset "CodeBlob::_header_size";
        blob_frame_words = offset "CodeBlob::_frame_size";
        blob_frame_complete = offset "CodeBlob::_frame_complete_offset";
        blob_code_begin = offset "CodeBlob::_code_begin", optional;
        blob_code_offset = offset "CodeBlob::_code_offset", optional;
        blob_data_offset = offset "CodeBlob::_data_offset";
        blob_oop_maps = offset "CodeBlob::_oop_maps";
        /// A VM has this when a blob's smaller numbers have 16 bits.
        blob_kind = offset "CodeBlob::_kind", optional;
        blob_mutable_data = offset "CodeBlob::_mutable_data", optional;
        blob_relocation_size = offset "CodeBlob::_relocation_size", optional;
        runtime_blob_size = size "RuntimeBlob", optional;
        upcall_anchor_offset = offset "UpcallStub::_frame_data_offset", optional;

        nmethod_size = size "nmethod";
        nmethod_method = offset "nmethod::_method" | "CompiledMethod::_method";
        original_pc_offset = offset "nmethod::_orig_pc_offset";
        deopt_begin = offset "CompiledMethod::_deopt_handler_begin", optional;
        deopt_handle_begin = offset "CompiledMethod::_deopt_mh_handler_begin", optional;
        deopt_offset = offset "nmethod::_deoptimize_offset" | "nmethod::_deopt_handler_offset" | "nmethod::_deopt_handler_entry_offset", optional;
        deopt_handle_offset = offset "nmethod::_deoptimize_mh_offset" | "nmethod::_deopt_mh_handler_offset", optional;
        immutable_data = offset "nmethod::_immutable_data", optional;
        oops_offset = offset "nmethod::_oops_offset", optional;
        metadata_offset = offset "nmethod::_metadata_offset", optional;
        scopes_begin = offset "CompiledMethod::_scopes_data_begin", optional;
        scopes_offset = offset "nmethod::_scopes_data_offset", optional;
        places_offset = offset "nmethod::_scopes_pcs_offset";
        dependencies_offset = offset "nmethod::_dependencies_offset", optional;

        place_size = size "PcDesc";
        place_pc = offset "PcDesc::_pc_offset";
        place_scope = offset "PcDesc::_scope_decode_offset";
        place_objects = offset "PcDesc::_obj_decode_offset";
        place_flags = offset "PcDesc::_flags";
        method_handle_flag = constant "PcDesc::PCDESC_is_method_handle_invoke", optional;
        location_type_mask = constant "Location::TYPE_MASK";
        location_register_mask = constant "Location::WHERE_MASK";
        location_offset_shift = constant "Location::OFFSET_SHIFT";
        location_oop = constant "Location::oop";
        location_narrow_oop = constant "Location::narrowoop";

        map_set_count = offset "ImmutableOopMapSet::_count" | "OopMapSet::_om_count";
        map_set_size = size "ImmutableOopMapSet", optional;
        map_pair_size = size "ImmutableOopMapPair", optional;
        map_pair_pc = offset "ImmutableOopMapPair::_pc_offset", optional;
        map_pair_map = offset "ImmutableOopMapPair::_oopmap_offset", optional;
        map_size = size "ImmutableOopMap", optional;
        map_count = offset "ImmutableOopMap::_count", optional;
        old_maps = offset "OopMapSet::_om_data", optional;
        old_map_pc = offset "OopMap::_pc_offset", optional;
        old_map_count = offset "OopMap::_omv_count", optional;
        old_map_data = offset "OopMap::_omv_data", optional;
        map_type_mask = constant "OopMapValue::type_mask";
        map_register_shift = constant "OopMapValue::register_shift";
        map_oop = constant "OopMapValue::oop_value";
        map_narrow_oop = constant "OopMapValue::narrowoop_value";
        map_callee_saved = constant "OopMapValue::callee_saved_value";
        map_derived = constant "OopMapValue::derived_oop_value";
        first_stack_register = value "VMRegImpl::stack0";
        register_count = constant "ConcreteRegisterImpl::number_of_registers";
        stack_bias = constant "STACK_BIAS", optional;
        return_offset = constant "frame::pc_return_offset", optional;
    }
}

crate::declarations! {
    /// What a VM records of methods, threads, monitors and loaders.
    pub(super) struct ThreadConfig {
        method_access = offset "Method::_access_flags";
        const_method_size = size "ConstMethod";
        method_words = offset "ConstMethod::_constMethod_size";
        method_flags = offset "ConstMethod::_flags", optional;
        wide_method_flags = offset "ConstMethod::_flags._flags", optional;
        code_size = offset "ConstMethod::_code_size";
        max_locals = offset "ConstMethod::_max_locals";
        max_stack = offset "ConstMethod::_max_stack";
        parameter_words = offset "ConstMethod::_size_of_parameters";
        has_lines = constant "ConstMethod::_has_linenumber_table" | "ConstMethodFlags::_misc_has_linenumber_table";
        has_handlers = constant "ConstMethod::_has_exception_table" | "ConstMethodFlags::_misc_has_exception_table";
        has_throws = constant "ConstMethod::_has_checked_exceptions" | "ConstMethodFlags::_misc_has_checked_exceptions";
        has_parameters = constant "ConstMethod::_has_method_parameters" | "ConstMethodFlags::_misc_has_method_parameters";
        has_generic_signature = constant "ConstMethod::_has_generic_signature" | "ConstMethodFlags::_misc_has_generic_signature";
        has_annotations = constant "ConstMethod::_has_method_annotations" | "ConstMethodFlags::_misc_has_method_annotations";
        has_parameter_annotations = constant "ConstMethod::_has_parameter_annotations" | "ConstMethodFlags::_misc_has_parameter_annotations";
        has_type_annotations = constant "ConstMethod::_has_type_annotations" | "ConstMethodFlags::_misc_has_type_annotations";
        has_default_annotations = constant "ConstMethod::_has_default_annotations" | "ConstMethodFlags::_misc_has_default_annotations";
        flattens_fields = flag "UseFieldFlattening", optional;
        klass_source_file = offset "InstanceKlass::_source_file_name_index", optional;
        pool_source_file = offset "ConstantPool::_source_file_name_index", optional;

        last_java_pc = offset "JavaFrameAnchor::_last_Java_pc";
        wrapper_anchor = offset "JavaCallWrapper::_anchor";
        pending_exception = offset "ThreadShadow::_pending_exception";
        exception_oop = offset "JavaThread::_exception_oop";
        vm_result = offset "JavaThread::_vm_result", optional;
        virtual_thread = offset "JavaThread::_vthread", optional;

        lock_size = size "BasicObjectLock";
        lock_object = offset "BasicObjectLock::_obj";
        lock_stack = offset "JavaThread::_lock_stack", optional;
        lock_stack_top = offset "LockStack::_top", optional;
        lock_stack_base = offset "LockStack::_base[0]", optional;
        pending_monitor = offset "JavaThread::_current_pending_monitor" | "Thread::_current_pending_monitor";
        waiting_monitor = offset "JavaThread::_current_waiting_monitor" | "Thread::_current_waiting_monitor";
        /// A VM has this when a monitor's owner is a thread's id.
        owner_id = offset "JavaThread::_monitor_owner_id", optional;
        monitor_object = offset "ObjectMonitor::_object";
        monitor_owner = offset "ObjectMonitor::_owner";
        monitor_stack_locker = offset "ObjectMonitor::_stack_locker", optional;
        anonymous_owner = constant "ObjectMonitor::ANONYMOUS_OWNER", optional;
        /// A VM has this when a monitor's object is in a handle.
        monitors = address "ObjectSynchronizer::_in_use_list", optional;
        first_monitor = offset "MonitorList::_head", optional;
        next_monitor = offset "ObjectMonitor::_next_om", optional;

        klass_loader = offset "Klass::_class_loader_data" | "InstanceKlass::_class_loader_data";
        loader_object = offset "ClassLoaderData::_class_loader";
        loader_is_one_class = offset "ClassLoaderData::_has_class_mirror_holder" | "ClassLoaderData::_is_anonymous" | "ClassLoaderData::_is_unsafe_anonymous", optional;
        array_klass = offset "InstanceKlass::_array_klasses";
        higher_dimension = offset "ArrayKlass::_higher_dimension";
        pool_references = offset "ConstantPool::_resolved_references", optional;
        pool_cache = offset "ConstantPool::_cache";
        cache_references = offset "ConstantPoolCache::_resolved_references", optional;
        /// Until JDK 14 the VM's own objects are in statics around this one.
        primitive_mirrors = address "Universe::_mirrors[0]", optional;
        system_loader = address "SystemDictionary::_java_system_loader", optional;
        system_loader_lock = address "SystemDictionary::_system_loader_lock_obj", optional;
        storage_size = size "OopStorage", optional;
    }
}

crate::declarations! {
    /// An architecture's frames and registers. Slots count words from the frame pointer, and on
    /// SPARC from the saved register window.
    pub(super) struct Port {
        link = constant "frame::link_offset";
        return_address = constant "frame::return_addr_offset";
        call_wrapper = constant "frame::entry_frame_call_wrapper_offset";
        sender_sp = constant "frame::interpreter_frame_sender_sp_offset";
        last_sp = constant "frame::interpreter_frame_last_sp_offset";
        method = constant "frame::interpreter_frame_method_offset";
        locals = constant "frame::interpreter_frame_locals_offset";
        bytecode = constant "frame::interpreter_frame_bcp_offset";
        newest_lock = constant "frame::interpreter_frame_monitor_block_top_offset";
        /// This one counts from the frame pointer on SPARC too.
        locks_end = constant "frame::interpreter_frame_monitor_block_bottom_offset";
        method_handle_sp = constant "frame::method_handle_sp_offset", required on Sparc;

        /// The numbers that compilers give registers.
        fp_number = constant "VMReg::fp", required on Amd64 | Aarch64;
        window_number = constant "VMReg::first_in_window", required on Sparc;

        /// Words from the first general register in a core's note of a thread.
        note_pc = constant "prstatus::pc";
        note_sp = constant "prstatus::sp";
        note_fp = constant "prstatus::fp";
        note_bytecode = constant "prstatus::bcp";
        note_link = constant "prstatus::link", required on Sparc | Aarch64;

        /// Words from the context that the kernel gives a signal's handler.
        context_info = constant "ucontext::to_siginfo", required on Amd64 | Aarch64;
        context_pc = constant "ucontext::pc", required on Amd64 | Aarch64;
        context_sp = constant "ucontext::sp", required on Amd64 | Aarch64;
        context_fp = constant "ucontext::fp", required on Amd64 | Aarch64;
        context_bytecode = constant "ucontext::bcp", required on Amd64 | Aarch64;
        context_link = constant "ucontext::link", required on Aarch64;
    }
}

impl Port {
    /// Each of [`FRAMES`], bound at compile time.
    const ALL: [(ConstTable, Self); FRAMES.len()] = {
        let mut all = [(FRAMES[0], Self::from_const(&FRAMES[0])); FRAMES.len()];
        let mut index = 1;
        while index < FRAMES.len() {
            all[index] = (FRAMES[index], Self::from_const(&FRAMES[index]));
            index += 1;
        }
        all
    };

    pub(super) fn of(arch: Arch, release: u32) -> Option<&'static Self> {
        let mut all = const { &Self::ALL }.iter();
        all.find(|(table, _)| table.arch() == arch && table.release() <= release).map(|it| &it.1)
    }

    /// Whether each frame starts with its saved registers, as on SPARC.
    pub(super) const fn has_windows(&self) -> bool {
        self.window_number().is_ok()
    }
}
