//! Everything that finding objects needs of a VM, each entry declared once.

crate::declarations! {
    /// What finding a collector's objects needs of a VM. Each collector needs only its own part.
    pub struct HeapConfig {
        collected_heap = value "Universe::_collectedHeap" as "CollectedHeap*";
        is_collecting = offset "CollectedHeap::_is_gc_active" | "CollectedHeap::_is_stw_gc_active" as "bool";
        collections = offset "CollectedHeap::_total_collections", optional;
        reserved = offset "CollectedHeap::_reserved" as "MemRegion", optional;
        region_start = offset "MemRegion::_start" as "HeapWord*", optional;
        region_words = offset "MemRegion::_word_size" as "size_t", optional;

        use_serial = flag "UseSerialGC", optional;
        use_parallel = flag "UseParallelGC", optional;
        use_par_new = flag "UseParNewGC", optional;
        use_cms = flag "UseConcMarkSweepGC", optional;
        use_g1 = flag "UseG1GC", optional;
        use_shenandoah = flag "UseShenandoahGC", optional;
        use_epsilon = flag "UseEpsilonGC", optional;
        use_z = flag "UseZGC", optional;

        use_tlab = flag "UseTLAB", optional;
        first_thread = value "Threads::_thread_list" as "JavaThread*", optional;
        next_thread = offset "JavaThread::_next" as "JavaThread*", optional;
        thread_list = value "ThreadsSMRSupport::_java_thread_list" as "ThreadsList*", optional;
        thread_count = offset "ThreadsList::_length", optional;
        threads = offset "ThreadsList::_threads", optional;
        thread_bytes = size "JavaThread", optional;
        thread_state = offset "JavaThread::_thread_state" as "JavaThreadState", optional;
        thread_in_vm = constant "_thread_in_vm", optional;
        thread_in_java = constant "_thread_in_Java", optional;
        thread_blocked = constant "_thread_blocked", optional;
        thread_leaving_vm = constant "_thread_in_vm_trans", optional;
        thread_waking = constant "_thread_blocked_trans", optional;
        thread_object = offset "JavaThread::_threadObj", optional;
        /// A VM has this when `JavaThread::_threadObj` is a handle.
        handle_target = offset "OopHandle::_obj", optional;
        os_thread = offset "JavaThread::_osthread" | "Thread::_osthread", optional;
        os_thread_id = offset "OSThread::_thread_id", optional;
        anchor = offset "JavaThread::_anchor", optional;
        last_java_sp = offset "JavaFrameAnchor::_last_Java_sp", optional;
        stack_base = offset "JavaThread::_stack_base" | "Thread::_stack_base", optional;
        stack_size = offset "JavaThread::_stack_size" | "Thread::_stack_size", optional;
        local_handles = offset "JavaThread::_active_handles" | "Thread::_active_handles", optional;
        next_handles = offset "JNIHandleBlock::_next", optional;
        global_handles = address "JNIHandles::_global_handles", optional;
        crashed_thread = address "VMError::_thread", optional;
        fast_tlab_refill = flag "FastTLABRefill", optional;
        tlab = offset "Thread::_tlab" as "ThreadLocalAllocBuffer";
        tlab_start = offset "ThreadLocalAllocBuffer::_start" as "HeapWord*";
        tlab_top = offset "ThreadLocalAllocBuffer::_top" as "HeapWord*";
        tlab_end = offset "ThreadLocalAllocBuffer::_end" as "HeapWord*";
        tlab_desired_size = offset "ThreadLocalAllocBuffer::_desired_size" as "size_t";
        exported_prefetch_reserve = value "ThreadLocalAllocBuffer::_reserve_for_allocation_prefetch" | "Abstract_VM_Version::_reserve_for_allocation_prefetch" as "int", optional;
        lab_reserve = value "CollectedHeap::_lab_alignment_reserve" as "size_t", optional;

        generations = offset "GenCollectedHeap::_gens", optional;
        young = offset "GenCollectedHeap::_young_gen" | "SerialHeap::_young_gen" as "Generation*" | "DefNewGeneration*", optional;
        old = offset "GenCollectedHeap::_old_gen" | "SerialHeap::_old_gen" as "Generation*" | "TenuredGeneration*", optional;
        eden = offset "DefNewGeneration::_eden_space" as "ContiguousSpace*" | "EdenSpace*", optional;
        from = offset "DefNewGeneration::_from_space" as "ContiguousSpace*", optional;
        to = offset "DefNewGeneration::_to_space" as "ContiguousSpace*", optional;
        tenured = offset "TenuredGeneration::_the_space" | "OneContigSpaceCardGeneration::_the_space" as "ContiguousSpace*" | "TenuredSpace*", optional;
        bottom = offset "Space::_bottom" | "ContiguousSpace::_bottom" as "HeapWord*", optional;
        end = offset "Space::_end" as "HeapWord*", optional;
        top = offset "ContiguousSpace::_top" as "HeapWord*", optional;
        epsilon_space = offset "EpsilonHeap::_space" as "ContiguousSpace*", optional;

        cms_space = offset "ConcurrentMarkSweepGeneration::_cmsSpace" as "CompactibleFreeListSpace*", optional;
        cms_free_shift = constant "markOopDesc::cms_shift", optional;
        cms_size_shift = constant "markOopDesc::size_shift", optional;
        chunk_bytes = size "FreeChunk", optional;
        chunk_previous = offset "FreeChunk::_prev" as "FreeChunk*", optional;
        chunk_size = offset "FreeChunk::_size" as "size_t", optional;

        parallel_young = value "ParallelScavengeHeap::_young_gen" as "PSYoungGen*", optional;
        parallel_old = value "ParallelScavengeHeap::_old_gen" as "PSOldGen*", optional;
        /// From JDK 27 the generations are fields of the heap, and no longer static.
        parallel_young_field = offset "ParallelScavengeHeap::_young_gen" as "PSYoungGen*", optional;
        parallel_old_field = offset "ParallelScavengeHeap::_old_gen" as "PSOldGen*", optional;
        parallel_eden = offset "PSYoungGen::_eden_space" as "MutableSpace*", optional;
        parallel_from = offset "PSYoungGen::_from_space" as "MutableSpace*", optional;
        parallel_to = offset "PSYoungGen::_to_space" as "MutableSpace*", optional;
        parallel_tenured = offset "PSOldGen::_object_space" as "MutableSpace*", optional;
        parallel_bottom = offset "MutableSpace::_bottom" | "ImmutableSpace::_bottom" as "HeapWord*", optional;
        parallel_top = offset "MutableSpace::_top" as "HeapWord*", optional;
        parallel_end = offset "MutableSpace::_end" | "ImmutableSpace::_end" as "HeapWord*", optional;
        parallel_space_bytes = size "MutableSpace", optional;
        use_numa = flag "UseNUMA", optional;
        list_length = offset "GrowableArrayBase::_len" | "GenericGrowableArray::_len" as "int", optional;
        list_items = offset "GrowableArray<int>::_data" as "int*", optional;

        first_loader = address "ClassLoaderDataGraph::_head", optional;
        next_loader = offset "ClassLoaderData::_next", optional;
        first_klass = offset "ClassLoaderData::_klasses", optional;
        next_klass = offset "Klass::_next_link", optional;
        klass_loader = offset "Klass::_class_loader_data", optional;
        klass_bytes = size "Klass", optional;
        init_state = offset "InstanceKlass::_init_state", optional;
        being_initialized = constant "InstanceKlass::being_initialized", optional;
        access_flags = offset "Klass::_access_flags" | "InstanceKlass::_access_flags", optional;
        access_flags_bytes = size "AccessFlags", optional;
        shared_start = address "MetaspaceObj::_shared_metaspace_base" | "MetaspaceObj::_aot_metaspace_base", optional;
        shared_end = address "MetaspaceObj::_shared_metaspace_top" | "MetaspaceObj::_aot_metaspace_top", optional;

        g1_heap_bytes = size "G1CollectedHeap", optional;
        g1_record_bytes = size "G1HeapRegion" | "HeapRegion", optional;
        g1_archive_mask = constant "HeapRegionType::ArchiveMask", optional;
        g1_manager = offset "G1CollectedHeap::_hrm" as "G1HeapRegionManager" | "HeapRegionManager", optional;
        g1_table = offset "G1HeapRegionManager::_regions" | "HeapRegionManager::_regions" as "G1HeapRegionTable", optional;
        g1_regions = offset "G1HeapRegionTable::_base" as "address", optional;
        g1_count = offset "G1HeapRegionTable::_length" as "size_t", optional;
        g1_bottom = offset "G1HeapRegion::_bottom" | "HeapRegion::_bottom", optional;
        g1_top = offset "G1HeapRegion::_top" | "HeapRegion::_top" | "G1ContiguousSpace::_top" | "G1OffsetTableContigSpace::_top", optional;
        g1_region_bytes = value "G1HeapRegion::GrainBytes" | "HeapRegion::GrainBytes" as "size_t", optional;
        g1_type = offset "G1HeapRegion::_type" | "HeapRegion::_type" as "G1HeapRegionType" | "HeapRegionType", optional;
        g1_tag = offset "G1HeapRegionType::_tag" | "HeapRegionType::_tag", optional;
        g1_young_mask = constant "G1HeapRegionType::YoungMask" | "HeapRegionType::YoungMask", optional;
        g1_starts_humongous = constant "G1HeapRegionType::StartsHumongousTag" | "HeapRegionType::StartsHumongousTag", optional;
        g1_continues_humongous = constant "G1HeapRegionType::ContinuesHumongousTag" | "HeapRegionType::ContinuesHumongousTag", optional;

        shenandoah_heap_bytes = size "ShenandoahHeap", optional;
        shenandoah_generation = offset "ShenandoahHeap::_global_generation", optional;
        shenandoah_regions = offset "ShenandoahHeap::_regions" as "ShenandoahHeapRegion**", optional;
        shenandoah_count = offset "ShenandoahHeap::_num_regions" as "size_t", optional;
        shenandoah_bottom = offset "ShenandoahHeapRegion::_bottom", optional;
        shenandoah_top = offset "ShenandoahHeapRegion::_top", optional;
        shenandoah_state = offset "ShenandoahHeapRegion::_state" as "ShenandoahHeapRegion::RegionState", optional;
        shenandoah_humongous = constant "ShenandoahHeapRegion::_humongous_start", optional;
        shenandoah_pinned_humongous = constant "ShenandoahHeapRegion::_pinned_humongous_start", optional;
        shenandoah_continues = constant "ShenandoahHeapRegion::_humongous_cont", optional;
        shenandoah_evacuating = constant "ShenandoahHeapRegion::_cset", optional;
        shenandoah_pinned_evacuating = constant "ShenandoahHeapRegion::_pinned_cset", optional;
        shenandoah_trash = constant "ShenandoahHeapRegion::_trash", optional;
    }
}

impl HeapConfig {
    /// The words that are kept after an allocation buffer for prefetching. JDK 27 keeps none.
    pub fn prefetch_reserve(&self) -> u64 {
        self.exported_prefetch_reserve().unwrap_or(0)
    }
}
