package job

import (
	"context"
	"fmt"
	"hash/crc32"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/model"
	"github.com/lightloop/lightloop/agent/internal/store"
)

// Names lists the stored models.
func (s *Service) Names(context.Context, api.None) ([]string, error) { return s.Store.Names() }

// Show describes a stored model.
func (s *Service) Show(_ context.Context, request api.ModelName) (api.ModelInfo, error) {
	m, err := s.Store.Load(request.Name)
	if err != nil {
		return api.ModelInfo{}, err
	}
	return m.Info(request.Name), nil
}

// Remove deletes a stored model.
func (s *Service) Remove(_ context.Context, request api.ModelName) (api.None, error) {
	return api.None{}, s.Store.Remove(request.Name)
}

// Export gives a page of a model's file, or of its design.
func (s *Service) Export(_ context.Context, request api.Export) (api.Page, error) {
	m, err := s.Store.Load(request.Name)
	if err != nil {
		return api.Page{}, err
	}
	encode := m.Encode
	if request.Design {
		encode = m.Design().TOML
	}
	file, err := encode()
	if err != nil {
		return api.Page{}, err
	}
	if request.Offset < 0 || request.Offset > len(file) {
		return api.Page{}, api.Errorf(api.Invalid, "offset %d is outside the %d bytes of model %q", request.Offset, len(file), request.Name)
	}
	page := file[request.Offset:min(len(file), request.Offset+api.MaxChunk)]
	return api.Page{Data: page, Size: len(file), Checksum: crc32.ChecksumIEEE(file)}, nil
}

// importCopies of a file are in memory at most: as read, checked, decoded and encoded again.
const importCopies = 6

type importing struct {
	*store.Spool
	service *Service
	request api.Import
}

// Import opens a job that is fed a model's file and stores it.
func (s *Service) Import(_ context.Context, request api.Import) (Job, error) {
	if err := s.Store.CanSave(request.Name, request.Force); err != nil {
		return nil, err
	}
	spool, err := s.Store.NewSpool()
	return importing{spool, s, request}, err
}

func (i importing) Feed(_ context.Context, chunk api.Chunk) (api.Answers, error) {
	if i.Size()+int64(len(chunk.Rows.Data)) > api.MaxModelBytes {
		return api.Answers{}, api.Errorf(api.Limit, "the file is past a model's limit of %d bytes: import one that `lightloop models export` wrote", api.MaxModelBytes)
	}
	return api.Answers{}, i.Append(chunk.Rows.Data)
}

func (i importing) Finish(ctx context.Context, monitor *Monitor) (api.Result, error) {
	leave, err := i.service.queue.enter(ctx, monitor, importCopies*i.Size())
	if err != nil {
		return api.Result{}, err
	}
	defer leave()
	file, err := i.Read(0, int(i.Size()))
	if err != nil {
		return api.Result{}, err
	}
	m, err := model.Decode(file)
	if err != nil {
		return api.Result{}, fmt.Errorf("the file cannot be imported: %w; export the model again", err)
	}
	info := m.Info(i.request.Name)
	result := api.Result{Model: &info}
	if _, err := i.service.guard(ctx, i.request.Name, m); ctx.Err() != nil {
		return api.Result{}, ctx.Err()
	} else if err != nil {
		result.Notes = append(result.Notes, err.Error()) // stored all the same, so that it can be refitted
	}
	return result, i.service.Store.Save(i.request.Name, m, i.request.Force)
}
